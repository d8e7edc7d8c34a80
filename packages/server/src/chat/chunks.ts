import { hash } from 'node:crypto';
import type { StreamEvent, WaitingRequest } from '@tollgate/runtime';
import type { CallAccount } from '@tollgate/runtime/internal';
import type { AssistantPart } from '@tollgate/types/internal';
import type { Prose, View } from './view.ts';

/** One piece of the AI SDK's UI message stream. */
export type Chunk = { readonly type: string } & Readonly<Record<string, unknown>>;

type Chunks = Generator<Chunk, void>;

/** The id of the assistant message of a round, which is the same in a stream and in the history. */
export const replyIdOf = (key: string): string => `reply-${hash('sha256', key).slice(0, 16)}`;

/** The request that a client's approval is for. */
export const requestIdOf = (approvalId: string): string => approvalId.replace(/~reply-\w+$/, '');

/**
 * Turns events into the chunks of one message. A call is shown only once it starts, is refused or needs
 * approval, because the client sends approvals back only when no call of that step is unresolved.
 */
export class ChunkWriter {
  readonly #id: string;
  readonly #view: View;
  readonly #shownCalls: Set<string>;
  /** The requests that were opened within this message. */
  readonly #opened = new Set<string>();
  /** The last result that the client has of each call. */
  readonly #results = new Map<string, string>();
  /** What deltas have shown of the response in progress. They may have stopped short, or not come. */
  #streamed: Partial<Record<Prose, string>> = {};
  #isInStep = false;
  #isInResponse = false;

  constructor(id: string, view: View, shownCalls: Iterable<string> = []) {
    this.#id = id;
    this.#view = view;
    this.#shownCalls = new Set(shownCalls);
  }

  /** Takes note of an event that the client has already. */
  skip(event: StreamEvent, call?: CallAccount): void {
    if (event.type === 'request_opened') this.#opened.add(event.requestId);
    if (call) this.#results.set(call.id, JSON.stringify(resultOf(call)));
  }

  /** Shows what is new in an event, and in the call that it is about. */
  *write(event: StreamEvent, call?: CallAccount): Chunks {
    const shown = call && this.#view.callOf(call);
    if (shown) yield* this.#writeCall(shown);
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
      case 'request_opened':
        this.#opened.add(event.requestId);
        if (event.request.kind === 'question') yield* this.#speak(event.request.question);
        return;
      default:
        return;
    }
  }

  /** Ends the message with what is open, in a step of its own. */
  *end(open: readonly WaitingRequest[]): Chunks {
    const requests = this.#view.requestsOf(open);
    yield* this.#endProse();
    if (requests.length > 0 || !this.#isInStep) yield* this.#nextStep();
    for (const request of requests) yield* this.#showRequest(request);
    yield { type: 'finish-step' };
  }

  *#showRequest(request: WaitingRequest): Chunks {
    const { id, kind, callId: toolCallId, reason, question = '' } = request;
    if (kind === 'approval') {
      // A client answers the first part that has an id, so one that is asked again needs its own.
      const approvalId = this.#opened.has(id) ? id : `${id}~${this.#id}`;
      yield* this.#showCall(toolCallId, request);
      yield { type: 'tool-approval-request', approvalId, toolCallId, reason };
    } else if (!this.#view.speaksQuestions) {
      yield { type: 'data-request', id, data: request };
    } else if (!this.#opened.has(id)) {
      yield* this.#speak(question);
    }
  }

  *#speak(question: string): Chunks {
    if (this.#view.speaksQuestions)
      yield* this.#completeResponse([{ type: 'text', text: question }]);
  }

  *#writeCall(call: CallAccount): Chunks {
    const { id: toolCallId, status, retryOf, invocations } = call;
    const result = resultOf(call);
    if (result || status === 'running') yield* this.#showCall(toolCallId, call);
    if (!result || this.#results.get(toolCallId) === JSON.stringify(result)) return;
    this.#results.set(toolCallId, JSON.stringify(result));
    yield result;
    if (retryOf && status === 'success' && invocations.length === 0)
      yield { type: 'data-already-happened', data: { toolCallId, retryOf } };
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
    if (delta === '' || !this.#view.prose.includes(kind)) return;
    yield* this.#beginResponse();
    if (this.#streamed[kind] === undefined) yield { type: `${kind}-start`, id: kind };
    this.#streamed[kind] = (this.#streamed[kind] ?? '') + delta;
    yield { type: `${kind}-delta`, id: kind, delta };
  }

  *#endProse(): Chunks {
    for (const kind of this.#view.prose)
      if (kind in this.#streamed) yield { type: `${kind}-end`, id: kind };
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
    if (!this.#view.prose.every((kind) => whole(kind).startsWith(shown(kind))))
      yield* this.#discardResponse();
    yield* this.#beginResponse();
    for (const kind of this.#view.prose)
      yield* this.#prose(kind, whole(kind).slice(shown(kind).length));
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
