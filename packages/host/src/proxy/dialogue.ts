// Before 2026-07-28, a server asks its client a question while the request stays open. Since then it
// ends the request with the question, and the client makes the request again with the answer.
import { randomUUID } from 'node:crypto';
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  isSpecType,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import type {
  ClientCapabilities,
  ElicitRequestParams,
  ElicitResult,
  InputRequiredResult,
  Result,
  ServerContext,
} from '@modelcontextprotocol/server';
import { MAX_TIMER_MS, onAbort, within } from '@tollgate/ports/internal';
import type { ToolProgress } from '@tollgate/toolset';
import pDefer from 'p-defer';
import type { DeferredPromise } from 'p-defer';
import pLimit from 'p-limit';
import type { LimitFunction } from 'p-limit';
import { isSameCaller } from './visitor.ts';
import type { Visitor } from './visitor.ts';

const UNANSWERED: ElicitResult = { action: 'cancel' };

/** One request of a dialogue. */
export interface Round {
  readonly request: ServerContext['mcpReq'];
  readonly visitor: Visitor;
  readonly isModern: boolean;
  /** What a client from before 2026-07-28 declared as it connected. */
  readonly declared: ClientCapabilities | undefined;
}

interface OpenRound extends Round {
  readonly response: DeferredPromise<Result>;
  readonly stopListening: () => void;
}

/** A dialogue whose client has gone to answer a question. */
interface Pause {
  readonly dialogue: Dialogue;
  readonly key: string;
  readonly question: InputRequiredResult;
  readonly onAnswer: (answer: ElicitResult) => void;
}

/** By the `requestState` that their clients will come back with. */
const pauses = new Map<string, Pause>();

const asking = (
  key: string,
  params: ElicitRequestParams,
  requestState?: string,
): InputRequiredResult =>
  inputRequired({
    inputRequests: { [key]: { method: 'elicitation/create', params } },
    requestState,
  });

function answerIn({ request }: Round, key: string): ElicitResult | undefined {
  const answer = request.inputResponses?.[key];
  return isSpecType.ElicitResult(answer) ? (answer as ElicitResult) : undefined;
}

/** All that passes between a client and the proxy about one call. */
export class Dialogue {
  readonly #first: Round;
  readonly #left = new AbortController();
  readonly #ended = new AbortController();
  /** A client may send an answer before its question. That counts for the first asking alone. */
  readonly #asked = new Set<string>();
  #round: OpenRound | undefined;
  /** Made with the first question, since few calls have one. */
  #oneAtATime: LimitFunction | undefined;
  #progress = -Infinity;

  private constructor(first: Round) {
    this.#first = first;
  }

  /** Gives a request's response: it begins `work`, or takes an answer to work that is under way. */
  static async respond<Response extends Result>(
    round: Round,
    work: (dialogue: Dialogue) => Promise<void>,
  ): Promise<Response | InputRequiredResult> {
    const state = round.request.requestState();
    if (typeof state === 'string') return Dialogue.#resume(round, state) as Promise<Response>;
    const dialogue = new Dialogue(round);
    const response = dialogue.#open(round);
    work(dialogue)
      .catch((error: unknown) => dialogue.#close()?.response.reject(error))
      .finally(() => dialogue.#oneAtATime && dialogue.#ended.abort());
    return response as Promise<Response>;
  }

  static async #resume(round: Round, state: string): Promise<Result> {
    const pause = pauses.get(state);
    if (!pause || !isSameCaller(pause.dialogue.visitor, round.visitor)) {
      const message = 'That question is no longer open. Make the very same call again.';
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    const answer = answerIn(round, pause.key);
    if (!answer) return pause.question;
    pauses.delete(state);
    pause.onAnswer(answer);
    return pause.dialogue.#open(round);
  }

  get visitor(): Visitor {
    return this.#first.visitor;
  }

  /** Aborts if the client cancels, or goes away. */
  get left(): AbortSignal {
    return this.#left.signal;
  }

  /** Resolves once the response is written, and rejects if it will not be. */
  async reply(result: Result | Error): Promise<void> {
    const round = this.#close();
    const written = round?.visitor.written(round.request.id);
    if (result instanceof Error) round?.response.reject(result);
    else round?.response.resolve(result);
    if (!(await written)) throw new Error('The client has gone.');
  }

  /** Tells a client that has asked for progress. The protocol wants each figure above the last. */
  readonly onProgress = async (progress: ToolProgress): Promise<void> => {
    const request = this.#round?.request;
    const progressToken = request?._meta?.progressToken;
    if (progressToken === undefined || progress.progress <= this.#progress) return;
    this.#progress = progress.progress;
    const params = { ...progress, progressToken };
    await request?.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };

  /** Whether the client can put such a question to its user. */
  canAsk(mode: ElicitRequestParams['mode'] = 'form'): boolean {
    const { request, isModern, declared } = this.#first;
    const envelope = request.envelope as Record<string, ClientCapabilities> | undefined;
    const modes = (isModern ? envelope?.[CLIENT_CAPABILITIES_META_KEY] : declared)?.elicitation;
    // One that names no mode has forms.
    return modes !== undefined && (mode in modes || (mode === 'form' && !modes.url));
  }

  /**
   * Asks a question for which no work need be kept waiting. With no answer, the dialogue is over:
   * the client comes back with one under this key, to any process.
   */
  async askAfresh(key: string, params: ElicitRequestParams): Promise<ElicitResult | undefined> {
    if (!this.#first.isModern) return this.#send(params, this.left);
    const answer = answerIn(this.#first, key);
    if (!answer) await this.reply(asking(key, params));
    return answer;
  }

  /** Asks a question in the middle of a call, which this process keeps going meanwhile. */
  readonly ask = (
    params: ElicitRequestParams,
    given: AbortSignal,
    key = 'question',
  ): Promise<ElicitResult> =>
    (this.#oneAtATime ??= pLimit(1))(async () => {
      const signal = AbortSignal.any([given, this.left, this.#ended.signal]);
      if (!this.canAsk(params.mode)) return UNANSWERED;
      if (!this.#first.isModern) return this.#send(params, signal);
      const ready = !this.#asked.has(key) && answerIn(this.#first, key);
      this.#asked.add(key);
      if (ready) return ready;
      const round = this.#close();
      if (!round) return UNANSWERED;
      const state = randomUUID();
      const question = asking(key, params, state);
      const { promise: answered, resolve: onAnswer } = pDefer<ElicitResult>();
      pauses.set(state, { dialogue: this, key, question, onAnswer });
      round.response.resolve(question);
      return within(answered, { signal }, () => UNANSWERED).finally(() => pauses.delete(state));
    });

  #send(params: ElicitRequestParams, given: AbortSignal): Promise<ElicitResult> {
    const { request, visitor } = this.#first;
    const signal = visitor.gone ? AbortSignal.any([given, visitor.gone]) : given;
    return request
      .send({ method: 'elicitation/create', params }, { signal, timeout: MAX_TIMER_MS })
      .catch(() => UNANSWERED);
  }

  #open(round: Round): Promise<Result> {
    const response = pDefer<Result>();
    const { signal } = round.request;
    const leave = (): void => {
      this.#round = undefined;
      response.reject(signal.reason);
      round.visitor.onCancelled?.();
      this.#left.abort();
    };
    this.#round = { ...round, response, stopListening: () => stopListening() };
    const stopListening = onAbort([signal], leave);
    return response.promise;
  }

  #close(): OpenRound | undefined {
    const round = this.#round;
    this.#round = undefined;
    round?.stopListening();
    return round;
  }
}
