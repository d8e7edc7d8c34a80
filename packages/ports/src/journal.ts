import type { SessionId } from '@tollgate/types';
import type { JournalIndex } from './journal-index.ts';
import type { Outbox } from './outbox.ts';
import type { LogAppend, ReceiptLog } from './receipt-log.ts';
import type { Signer } from './signer.ts';
import type { ChargeChange, Exceeded, Totals } from './totals.ts';

/** A signature, and the key that made it. */
export interface Seal {
  readonly keyId: string;
  readonly signature: string;
}

/** One event as stored. A store keeps it exactly, and never reads `body`. */
export interface JournalRecord {
  /** From 1, with no gaps. */
  readonly sequence: number;
  readonly body: string;
  readonly hash: string;
  /** On the last record of each commit. */
  readonly seal?: Seal;
}

/** One inbox entry as stored. */
export interface InboxRecord {
  /** From 1, with no gaps, over the session's whole life. */
  readonly sequence: number;
  readonly body: string;
  readonly seal: Seal;
}

/** A session's records and its unread inbox, both in order and as of one moment. */
export interface StoredSession {
  readonly records: readonly JournalRecord[];
  readonly inbox: readonly InboxRecord[];
}

/** `active`: a turn is under way or was interrupted. A hint for engines, not a source of truth. */
export type SessionStatus = 'idle' | 'active' | 'waiting';

/** One line of a scan of sessions. */
export interface SessionListing {
  readonly sessionId: SessionId;
  readonly status: SessionStatus;
  /** Whether a live holder has claimed it. */
  readonly held: boolean;
}

/** Holds while nothing has been sent to a session's inbox after `inboxSequence`. */
export interface InboxGuard {
  readonly sessionId: SessionId;
  readonly inboxSequence: number;
}

/** What one append writes, all or nothing. */
export interface Commit {
  /** They continue the session's sequence. There may be none. */
  readonly records: readonly JournalRecord[];
  readonly status: SessionStatus;
  /** Whether a run would have something to do, so that an engine can find it. Defaults to false. */
  readonly due?: boolean;
  /**
   * When the clock alone will make the session due. It need not be a whole number. Each commit, even
   * one with no records, replaces it, and one that has none clears it.
   */
  readonly dueAt?: number;
  readonly time: number;
  /** Inbox entries up to this sequence are in the journal now, and leave the inbox. */
  readonly inboxRead: number;
  /** The commit is refused unless all of these hold. */
  readonly guards?: readonly InboxGuard[];
  /** Applied in order, so that each charge counts against those after it. */
  readonly charges?: readonly ChargeChange[];
  /** Ends the claim too. The commit is then refused while the inbox has entries past `inboxRead`. */
  readonly release?: boolean;
  /** Nothing is done on the strength of this commit, so a store need not wait for its sync. */
  readonly mayBeLost?: boolean;
}

/**
 * The right to write one session. Once it has ended, or a newer claim exists, `append` and
 * `deleteSession` fail with the code `claim_lost`, checked in the same transaction.
 */
export interface Claim {
  /** Greater than that of every earlier claim on the session that the store has not lost. */
  readonly epoch: number;
  /** Names the claiming process, for `Journal.isGone`. */
  readonly holder: string;
  /** True once the commit is durable. False if an inbox refused it, which is checked before any total. */
  append(commit: Commit): Promise<boolean | Exceeded>;
  /** The unread inbox entries. */
  inbox(): Promise<readonly InboxRecord[]>;
  /** Until the claim ends, calls the listener soon after an entry arrives, maybe more than once. */
  watch(listener: () => void): void;
  /**
   * In one transaction: appends to the log, removes the session's records, inbox, blobs, mark, index
   * entries and outbox messages, spends its keys, takes its id off its charges and leaves, and ends the
   * claim. False, with nothing done, if the log has another revision.
   */
  deleteSession(append?: LogAppend): Promise<boolean>;
  /** Ends the claim whatever the inbox holds, as a crash would. It never fails. */
  abandon(): Promise<void>;
}

/** Private bytes that belong to a session but must never enter its journal. */
export interface BlobStore {
  /** Resolves once the bytes are durable. */
  put(sessionId: SessionId, key: string, bytes: Uint8Array): Promise<void>;
  get(sessionId: SessionId, key: string): Promise<Uint8Array | undefined>;
  /** Removes all of the session's blobs. A store that can, also leaves no copy in its files. */
  clear(sessionId: SessionId): Promise<void>;
  /** The same, for all but those under these keys. */
  retain(sessionId: SessionId, keys: readonly string[]): Promise<void>;
}

/**
 * The durable store of sessions: one writer and many senders for each. A failure that will pass by
 * itself has the code `journal_unavailable` or `journal_locked`.
 */
export interface Journal {
  readonly signer: Signer;
  readonly blobs: BlobStore;
  readonly totals: Totals;
  readonly index: JournalIndex;
  readonly log: ReceiptLog;
  readonly outbox: Outbox;
  /** Gives the records past the sequence `after`, by default all. An unknown session is empty. */
  read(sessionId: SessionId, after?: number): Promise<StoredSession>;
  /**
   * Calls the listener with the session's last sequence, soon after any process has appended
   * records, and maybe more often. Returns the way to stop.
   */
  watch(sessionId: SessionId, listener: (sequence: number) => void): () => void;
  /**
   * Fails with the code `session_busy` while a live holder has the session. A `brief` claim only
   * moves the inbox, so the failure that it causes in others is `retryable`.
   *
   * This need wait for no sync: a claim is durable once an `append` under it has succeeded. One that
   * a crash or a failover loses before that has ended, even if its epoch is given out again.
   */
  claim(sessionId: SessionId, options?: { readonly brief?: boolean }): Promise<Claim>;
  /**
   * Stores an entry durably if its sequence is the session's next, and otherwise resolves to
   * false. So of racing senders one wins, and the rest must read again and reconsider.
   */
  send(sessionId: SessionId, record: InboxRecord): Promise<boolean>;
  /**
   * Binds a call's key to a session, unless it is bound already, and gives the session that it is
   * bound to. Gives `undefined` once that session has been deleted: a key outlives its session.
   *
   * The key is 64 hex digits, and the session needs no record. This waits for no sync: the answer
   * is durable once a later `append` has succeeded. Ask under the claim on the session that you go
   * on to write. Should a failover give the key to another first, that claim is lost.
   */
  bindKey(key: string, sessionId: SessionId): Promise<SessionId | undefined>;
  /**
   * Sessions that have records, in order of id, starting after `after`. This is for finding work, and
   * for decisions, which cannot rest on the index.
   */
  list(query: {
    readonly status?: SessionStatus;
    /** Only those whose last commit was `due`, or whose inbox has unread entries. */
    readonly due?: true;
    /** With `due`, also those whose `dueAt` is no later. Those that are still to come cost nothing. */
    readonly now?: number;
    readonly after?: SessionId;
    readonly limit: number;
  }): Promise<readonly SessionListing[]>;
  /** Resolves once the store's own files keep no copy of a deleted session, as far as it can see to that. */
  scrub(): Promise<void>;
  /** True only if that holder's process is known to have ended, so that it can act no more. */
  isGone(holder: string): Promise<boolean>;
  /** Finishes pending writes and abandons the claims that remain. */
  close(): Promise<void>;
}
