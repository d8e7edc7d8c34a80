import type { ModelRequest, OperationContext, PortFailure } from '@tollgate/ports';
import { refusal, within } from '@tollgate/ports/internal';
import { type FinishReason, type JsonObject, TollgateError, type Usage } from '@tollgate/types';
import { findHistoryFault } from './strict-history.ts';

/** One response of a scripted model. */
export interface ScriptedResponse {
  readonly text?: string;
  readonly reasoning?: string;
  readonly calls?: readonly {
    readonly name: string;
    /** A string is sent as it is, so it may be blank or cut off. */
    readonly args: JsonObject | string;
    /** The provider's id for the call. */
    readonly id?: string;
  }[];
  /** Defaults to `tool_calls` when there are calls, else `stop`. */
  readonly finishReason?: FinishReason;
  /** Defaults to one token for every four characters. */
  readonly usage?: Usage;
}

type StepFunction = (
  request: ModelRequest,
  operation: OperationContext,
) => ScriptStep | Promise<ScriptStep>;

/** The answer to one request: a final text, a response, an error, or a function that gives one. */
type ScriptStep = string | ScriptedResponse | Error | StepFunction;

/** One step for each request, in order, or one function for every request. */
export type Script = readonly ScriptStep[] | StepFunction;

/** Plays a script, and remembers what it was asked and what it refused. */
export class ScriptPlayer {
  readonly requests: ModelRequest[] = [];
  readonly #script: Script;
  readonly #acceptsAudio: boolean;
  readonly #refusals: string[] = [];
  #stepsUsed = 0;

  constructor(script: Script, acceptsAudio: boolean) {
    this.#acceptsAudio = acceptsAudio;
    this.#script = script;
  }

  /** A refused request uses no step. */
  async answer(request: ModelRequest, operation: OperationContext): Promise<ScriptedResponse> {
    operation.remaining();
    const snapshot = { ...request, messages: [...request.messages] };
    const number = this.requests.push(snapshot);
    const fault = findHistoryFault(snapshot, this.#acceptsAudio);
    if (fault) throw this.refuse('invalid_request', `request ${number} is invalid: ${fault}`);

    let step = typeof this.#script === 'function' ? this.#script : this.#script[this.#stepsUsed++];
    if (step === undefined) {
      throw this.refuse('script_exhausted', `no step is left for request ${number}`);
    }
    while (typeof step === 'function') {
      step = await unlessCanceled(operation, step(snapshot, operation));
    }
    if (step instanceof Error) throw step;
    return typeof step === 'string' ? { text: step } : step;
  }

  /** Notes a refusal for `assertDone`, since the code under test may swallow the failure. */
  refuse(code: string, reason: string): PortFailure {
    this.#refusals.push(reason);
    return refusal('invalid', code, `Scripted model: ${reason}.`);
  }

  assertDone(): void {
    const problems = [...this.#refusals];
    if (typeof this.#script !== 'function' && this.#stepsUsed < this.#script.length) {
      problems.push(`only ${this.#stepsUsed} of ${this.#script.length} steps were used`);
    }
    if (problems.length > 0) {
      throw new TollgateError('script_not_followed', `Scripted model: ${problems.join('; ')}.`);
    }
  }
}

async function unlessCanceled<T>(operation: OperationContext, work: T | Promise<T>): Promise<T> {
  // However the work settles, a cancel is reported first.
  await within(Promise.allSettled([work]), { signal: operation.signal });
  operation.remaining();
  return work;
}
