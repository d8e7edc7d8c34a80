import type { StreamEvent, WaitingRequest } from '@tollgate/runtime';
import type { CallAccount } from '@tollgate/runtime/internal';
import type { AssistantPart } from '@tollgate/types/internal';

/** One piece of the AI SDK's UI message stream. */
export type Chunk = { readonly type: string } & Readonly<Record<string, unknown>>;

type Chunks = Generator<Chunk, void>;
type Prose = 'text' | 'reasoning';

const PROSE: readonly Prose[] = ['reasoning', 'text'];

/**
 * Turns a turn's events into chunks. A call is shown only once it starts, is refused or needs
 * approval, because the client sends approvals back only when no call of that step is unresolved.
 */
export class ChunkWriter {
  readonly #shownCalls: Set<string>;
  /** The last result that the client has of each call. */
  readonly #results = new Map<string, string>();
  /** What deltas have shown of the response in progress. They may have stopped short, or not come. */
  #streamed: Partial<Record<Prose, string>> = {};
  #isInStep = false;
  #isInResponse = false;

  constructor(shownCalls: Iterable<string>) {
    this.#shownCalls = new Set(shownCalls);
  }

  /** Takes note of a call as the client has it already. */
  skip(call: CallAccount): void {
    this.#results.set(call.id, JSON.stringify(resultOf(call)));
  }

  /** Shows what is new about a call. */
  *writeCall(call: CallAccount): Chunks {
    const { id: toolCallId, status, retryOf, invocations } = call;
    const result = resultOf(call);
    if (result || status === 'running') yield* this.#showCall(toolCallId, call);
    if (!result || this.#results.get(toolCallId) === JSON.stringify(result)) return;
    this.skip(call);
    yield result;
    if (retryOf && status === 'success' && invocations.length === 0)
      yield { type: 'data-already-happened', data: { toolCallId, retryOf } };
  }

  *write(event: StreamEvent): Chunks {
    switch (event.type) {
      case 'text_delta':
        return yield* this.#prose('text', event.text);
      case 'reasoning_delta':
        return yield* this.#prose('reasoning', event.text);
      // A run that starts in the middle of a response has taken over from one that died.
      case 'response_reset':
      case 'run_started':
        return yield* this.#discardResponse();
      case 'model_response':
        return yield* this.#completeResponse(event.parts);
      default:
        return;
    }
  }

  /** Ends the message with what is open, in a step of its own. */
  *end(requests: readonly WaitingRequest[]): Chunks {
    yield* this.#endProse();
    if (requests.length > 0 || !this.#isInStep) yield* this.#nextStep();
    for (const request of requests) {
      const { id, kind, callId: toolCallId, reason } = request;
      if (kind === 'approval') {
        yield* this.#showCall(toolCallId, request);
        yield { type: 'tool-approval-request', approvalId: id, toolCallId, reason };
      } else {
        yield { type: 'data-request', id, data: request };
      }
    }
    yield { type: 'finish-step' };
  }

  *#nextStep(): Chunks {
    if (this.#isInStep) yield { type: 'finish-step' };
    this.#isInStep = true;
    yield { type: 'start-step' };
  }

  *#beginResponse(): Chunks {
    if (!this.#isInResponse) yield* this.#nextStep();
    this.#isInResponse = true;
  }

  *#prose(kind: Prose, delta: string): Chunks {
    if (delta === '') return;
    yield* this.#beginResponse();
    if (this.#streamed[kind] === undefined) yield { type: `${kind}-start`, id: kind };
    this.#streamed[kind] = (this.#streamed[kind] ?? '') + delta;
    yield { type: `${kind}-delta`, id: kind, delta };
  }

  *#endProse(): Chunks {
    for (const kind of PROSE) if (kind in this.#streamed) yield { type: `${kind}-end`, id: kind };
    this.#streamed = {};
    this.#isInResponse = false;
  }

  *#discardResponse(): Chunks {
    if (Object.keys(this.#streamed).length > 0) yield { type: 'reset-step' };
    this.#streamed = {};
  }

  *#completeResponse(parts: readonly AssistantPart[]): Chunks {
    const whole = (kind: Prose): string =>
      parts.map((part) => (part.type === kind ? part.text : '')).join('');
    const shown = (kind: Prose): string => this.#streamed[kind] ?? '';
    if (!PROSE.every((kind) => whole(kind).startsWith(shown(kind)))) yield* this.#discardResponse();
    yield* this.#beginResponse();
    for (const kind of PROSE) yield* this.#prose(kind, whole(kind).slice(shown(kind).length));
    yield* this.#endProse();
  }

  *#showCall(
    toolCallId: string,
    { tool: toolName, args: input }: Pick<WaitingRequest, 'tool' | 'args'>,
  ): Chunks {
    if (this.#shownCalls.has(toolCallId)) return;
    this.#shownCalls.add(toolCallId);
    if (!this.#isInStep) yield* this.#nextStep();
    yield { type: 'tool-input-available', toolCallId, toolName, input, dynamic: true };
  }
}

function resultOf({ id: toolCallId, outcome, governance }: CallAccount): Chunk | undefined {
  if (!outcome) return undefined;
  const error = (errorText: string): Chunk => ({
    type: 'tool-output-error',
    toolCallId,
    errorText,
  });
  if (governance.rejection === 'approval_denied') return { type: 'tool-output-denied', toolCallId };
  if (outcome.status === 'failure') return error(outcome.error);
  if (outcome.status === 'unknown') return error(`Its outcome is unknown. ${outcome.reason}`);
  return { type: 'tool-output-available', toolCallId, output: outcome.output };
}
