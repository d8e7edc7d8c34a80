import { createHash } from 'node:crypto';
import type { CallId } from '@tollgate/types';

const USABLE = /^[\w.:-]{1,64}$/;

/** The ids under which the calls of one history are sent. Each depends only on earlier calls. */
export class WireCallIds {
  readonly #byCall = new Map<CallId, string>();
  readonly #taken = new Set<string>();

  /** Takes `preferred` if it is usable and free, and otherwise derives an id from the call's. */
  assign(callId: CallId, preferred: string | undefined): string {
    let id = preferred !== undefined && USABLE.test(preferred) ? preferred : derive(callId);
    for (let round = 0; this.#taken.has(id); round += 1) id = derive(`${callId} ${round}`);
    this.#taken.add(id);
    this.#byCall.set(callId, id);
    return id;
  }

  /** The id that a call was given. */
  of(callId: CallId): string {
    return this.#byCall.get(callId) ?? derive(callId);
  }
}

/** Nine letters and digits: the only shape that Mistral accepts, and one that others do too. */
function derive(seed: string): string {
  return createHash('sha256').update(seed).digest('hex').slice(0, 9);
}
