import type { RuntimeEvent, StreamEvent } from '@tollgate/runtime';
import { dim, prose } from '../terminal/line.ts';
import type { Output } from '../terminal/output.ts';
import { responseText, Transcript } from '../views/transcript.ts';

/** Shows a run as it happens: the model's words, a spinner, and one line for each call. */
export class Progress {
  readonly #output: Output;
  readonly #streamsText: boolean;
  readonly #transcript: Transcript;
  /** The response so far, from its last line feed. Undefined until it has any text. */
  #unfinished?: string;
  #isCancelling = false;
  /** The last response that was streamed whole. */
  streamed?: string;

  /** Without `streamsText`, the final answer is left for the caller to print. */
  constructor(output: Output, streamsText: boolean, sessionId: string) {
    this.#output = output;
    this.#streamsText = streamsText;
    this.#transcript = new Transcript(sessionId);
  }

  /** Takes in, without showing them, the session's events that come before `next`. */
  catchUp(events: readonly RuntimeEvent[], next: RuntimeEvent): void {
    const end = events.findIndex(({ id }) => id === next.id);
    for (const event of events.slice(this.#transcript.length, end)) this.#transcript.add(event);
  }

  start(): void {
    this.#isCancelling = false;
    this.#showStatus();
  }

  cancelling(): void {
    this.#isCancelling = true;
    this.#showStatus();
  }

  take(item: StreamEvent): void {
    switch (item.type) {
      case 'reasoning_delta':
        return;
      case 'text_delta':
        return this.#stream(item.text);
      case 'response_reset':
        if (this.#endText()) this.#output.note([[dim('That answer broke off, and starts again.')]]);
        return;
      default:
        return this.#takeEvent(item);
    }
  }

  stop(): void {
    this.#endText();
    this.#output.update({ status: undefined });
  }

  #takeEvent(event: RuntimeEvent): void {
    if (event.type === 'model_response') {
      const text = responseText(event);
      if (this.#unfinished === undefined) this.#stream(text);
      if (this.#endText()) this.streamed = text;
      else if (
        text.trim() !== '' &&
        (event.aside || event.parts.some(({ type }) => type === 'tool_call'))
      )
        this.#output.note(prose(text.trim()));
    }
    const { progress: lines } = this.#transcript.add(event);
    this.#showStatus();
    if (lines.length > 0) this.#output.note(lines);
  }

  /** Only whole lines are printed, so a character that is cut between two deltas is whole again. */
  #stream(delta: string): void {
    if (!this.#streamsText || (this.#unfinished === undefined && /^[\r\n]*$/.test(delta))) return;
    const end = delta.lastIndexOf('\n');
    const before = this.#unfinished ?? '';
    this.#unfinished = end === -1 ? before + delta : delta.slice(end + 1);
    this.#output.update({ text: this.#unfinished });
    if (end !== -1) this.#output.data(prose(before + delta.slice(0, end)));
  }

  /** False if no text had been streamed. */
  #endText(): boolean {
    const rest = this.#unfinished;
    this.#unfinished = undefined;
    this.#output.update({ text: undefined });
    if (rest) this.#output.data(prose(rest));
    return rest !== undefined;
  }

  #showStatus(): void {
    const calls = this.#transcript.running();
    const status = this.#isCancelling ? 'Cancelling' : calls.join(', ') || 'Thinking';
    this.#output.update({ status });
  }
}
