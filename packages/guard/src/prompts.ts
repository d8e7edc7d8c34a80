// A framework's own approval prompt. Its answers live in a history that can be sent again, so each
// counts only for the request that the journal says was put to that prompt.
import type { CallReply, Runtime, WaitingRequest } from '@tollgate/runtime';
import { digestOf } from '@tollgate/toolset/internal';
import type { JsonObject } from '@tollgate/types';
import { codeOf, OptionError } from '@tollgate/types/internal';
import { requestOf } from './calls.ts';
import type { Proposed } from './calls.ts';
import { isRunningIn } from './current-call.ts';
import { placeOf } from './options.ts';
import type { Scope } from './options.ts';

/** What a person said to a request. */
export interface Answer {
  readonly id: string;
  readonly approved: boolean;
  readonly args?: JsonObject;
  readonly reason?: string;
}

const referenceOf = (scope: Scope, toolCallId: string): string =>
  digestOf([placeOf(scope), toolCallId]);

export class Prompts {
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** The request to put to the prompt, if the call needs one. Nothing is run. */
  async ask(proposed: Proposed, toolCallId: string): Promise<WaitingRequest | undefined> {
    const { scope } = proposed;
    if (!scope.prompt || isRunningIn(placeOf(scope))) return undefined;
    const reference = referenceOf(scope, toolCallId);
    // The call itself follows, and tells the model of whatever is wrong.
    return this.#runtime.outside.ask({ ...requestOf(proposed), reference }).catch(() => undefined);
  }

  /** For `Calls.make`, once the prompt has approved a call. */
  approving(scope: Scope, toolCallId: string): (reply: CallReply) => Promise<void> {
    return async ({ sessionId, callId }) => {
      const asked = await this.#runtime.outside.asked(referenceOf(scope, toolCallId), sessionId);
      const request = asked.find((one) => one.callId === callId);
      if (request) await this.record(scope, { id: request.id, approved: true });
    };
  }

  /** False if no request that was put to this prompt is open. */
  async deny(scope: Scope, toolCallId: string, reason?: string): Promise<boolean> {
    const reference = referenceOf(scope, toolCallId);
    const request = (await this.#runtime.outside.asked(reference, scope.sessionId)).at(-1);
    if (!request) return false;
    const isRecorded = await this.record(scope, { id: request.id, approved: false, reason });
    // The framework will not make the call again, which is what would end it and give it a receipt.
    await this.#runtime.advance(request.sessionId, { authority: scope.authority });
    return isRecorded;
  }

  /** False if it has been given already, or its request is closed. */
  async record({ prompt }: Scope, { id, approved, args, reason }: Answer): Promise<boolean> {
    if (!prompt) throw new OptionError('options_invalid', ['prompt'], 'must say who answers.');
    try {
      await (approved
        ? this.#runtime.approve(id, { ...prompt, args })
        : this.#runtime.deny(id, { by: prompt.by, reason }));
      return true;
    } catch (error) {
      if (codeOf(error) === 'request_conflict') return false;
      throw error;
    }
  }
}
