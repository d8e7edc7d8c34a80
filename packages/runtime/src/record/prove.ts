// What the receipt log gives an outsider: checkpoints, and proofs against them.
import { TollgateError } from '@tollgate/types';
import type { CallProof, GrowthProof, Hold, SessionId } from '@tollgate/types';
import { GROWTH_FORMAT, PROOF_FORMAT } from '@tollgate/types/internal';
import { noteKeyOf, openCheckpoint } from '../chain/checkpoint.ts';
import type { SignedCheckpoint } from '../chain/checkpoint.ts';
import { commitmentOf, statementIn } from '../chain/leaf.ts';
import type { Committed } from '../chain/leaf.ts';
import { logInvalid } from '../journal/log-tree.ts';
import { journalInvalid, sessionNotFound } from '../journal/session-store.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { present } from '../state/call.ts';
import { fold } from '../state/fold.ts';
import { SessionState } from '../state/state.ts';
import { callsSince } from './index/calls.ts';
import type { Indexer } from './index/indexer.ts';
import { leafWriterOf } from './index/leaves.ts';
import { entriesOf } from './index/lists.ts';
import { TERMS } from './index/terms.ts';
import { suspectKeyAt } from './verify-proof.ts';

/** A checkpoint's text, and what it says. */
export interface Note {
  readonly note: string;
  readonly signed: SignedCheckpoint;
}

/** Hands out what a store's log proves. */
export class Prover {
  readonly #store: SessionStore;
  readonly #indexer: Indexer;

  constructor(store: SessionStore, indexer: Indexer) {
    this.#store = store;
    this.#indexer = indexer;
  }

  /** A checkpoint under which every session's head is in the log. */
  async checkpoint(): Promise<Note> {
    const store = this.#store;
    await store.hold.latest(store.now);
    await this.#indexer.catchUp('heads');
    const unpinned: SessionId[] = [];
    const terms = [[TERMS.sessions.label('unpinned', '')]];
    for await (const { sessionId } of entriesOf(store, { terms }, 'oldest'))
      unpinned.push(sessionId);
    await this.#indexer.pin(unpinned);
    return this.#current();
  }

  /** The keys that verify checkpoints, in the form that verifiers of signed notes take. */
  async checkpointKeys(): Promise<string[]> {
    const { origin } = (await this.#current()).signed;
    const { keys } = await this.#store.verifier();
    return [...keys.values()].flatMap(({ key, revocation }) =>
      revocation ? [] : noteKeyOf(origin, key),
    );
  }

  async prove(sessionId: SessionId, callId: string): Promise<CallProof> {
    const store = this.#store;
    await this.#indexer.catchUp('calls', { among: [sessionId] });
    const leaf = (await store.journal.log.about(sessionId, [callId])).at(-1);
    const { session } = await store.load(sessionId);
    if (!session.tail) throw sessionNotFound(sessionId);
    if (!leaf) throw await this.#notLogged(sessionId, callId);

    const { note, signed } = await this.#current();
    const inclusion = await store.log.provenIn(signed, leaf);
    const statement = statementIn(leaf);
    if (!('callId' in statement) || statement.callId !== callId)
      throw logInvalid(`Leaf ${leaf.position} is filed under another call.`);
    const suspect = suspectKeyAt(leaf.position, await store.verifier());
    if (suspect !== undefined) {
      const message = `The call was logged after trust in the key ${suspect} had ended. Export its session instead.`;
      throw new TollgateError('call_not_provable', message);
    }

    // The leaf speaks of the call as it stood then.
    const state = new SessionState(sessionId);
    for (const event of session.events.slice(0, statement.head.sequence)) fold(state, event);
    const [call] = callsSince(state, session.events, 0, callId);
    const openings = call && leafWriterOf(session).openings(call.receipt);
    const opens = (name: Committed): boolean =>
      openings !== undefined && commitmentOf(openings[name]) === statement[name];
    if (openings && (Object.keys(openings) as Committed[]).every(opens))
      return { format: PROOF_FORMAT, ...inclusion, checkpoint: note, openings };
    const message = 'It no longer holds this call as the receipt log has it: it has been cut back.';
    throw journalInvalid(sessionId, { code: 'head_missing', message });
  }

  async proveGrowth(earlier: string): Promise<GrowthProof> {
    const given = openCheckpoint(earlier, await this.#store.verifier());
    const { note, signed } = await this.checkpoint();
    const path = await this.#store.log.growth(given, signed);
    if (path) return { format: GROWTH_FORMAT, earlier, checkpoint: note, path };
    throw notInLog();
  }

  /** Puts the store on hold if its log lacks any of a checkpoint's leaves, unless that is known already. */
  async holdIfLost(checkpoint: string): Promise<Hold | undefined> {
    const { log, hold, now } = this.#store;
    const given = openCheckpoint(checkpoint, await this.#store.verifier());
    const { stored, signed } = await log.head();
    if (stored.endedOrigins.includes(given.origin) || (await log.growth(given, signed)))
      return undefined;
    const reason = `The receipt log has lost leaves that a checkpoint of size ${given.size} had, so the store has been restored or cut back.`;
    return hold.place({ at: now(), reason }, given.origin);
  }

  /** The log's last checkpoint. It is signed anew if the log is new, or has another origin or key. */
  async #current(): Promise<Note> {
    const { log, journal } = this.#store;
    let head = await log.head();
    if (!log.isCurrent(head)) {
      await this.#indexer.append([], (append) => journal.index.write([], append));
      head = await log.head();
    }
    const note = present(head.stored.checkpoint, 'checkpoint');
    return { note, signed: present(head.signed, 'checkpoint') };
  }

  async #notLogged(sessionId: SessionId, callId: string): Promise<TollgateError> {
    const { calls } = await this.#store.peek(sessionId);
    return [...calls.keys()].some((id) => id === callId)
      ? new TollgateError('call_not_provable', 'That call has not ended. Prove it once it has.')
      : new TollgateError('call_not_found', 'The session has no such call. List its receipts.');
  }
}

export const notInLog = (): TollgateError =>
  new TollgateError(
    'checkpoint_conflict',
    "The receipt log does not begin with that checkpoint's leaves. It is another store's, or this one has been restored or cut back.",
  );
