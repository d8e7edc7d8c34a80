// What a journal keeps of its receipt log. The runtime makes the leaves, the hashes and the signature.
import type { Hold, SessionId } from '@tollgate/types';

/** A process reads the hold again after so long. Whoever changes it waits as long, so that all know. */
export const HOLD_NOTICE_MS = 250;

/** A statement in the log, which never changes. */
export interface Leaf {
  readonly body: string;
  /** What it is about. Both go when that session is deleted. */
  readonly sessionId?: SessionId;
  readonly callId?: string;
}

/** A leaf and its place, from 0. */
export interface PlacedLeaf extends Leaf {
  readonly position: number;
}

/** The `index`th run of `2 ** level` leaves. */
export interface NodeId {
  readonly level: number;
  readonly index: number;
}

/** The hash of such a run. */
export interface TreeNode extends NodeId {
  readonly hash: string;
}

/** Where the log stands. A new one has zeros and empty lists. */
export interface LogHead {
  /** Grows with each append, and with each change of the hold. */
  readonly revision: number;
  readonly size: number;
  /** These two are as the last append gave them. */
  readonly checkpoint?: string;
  readonly edge: readonly string[];
  /** The latest, whether or not it has been lifted. */
  readonly hold?: Hold;
  /** The names under which no further checkpoint may be signed. */
  readonly endedOrigins: readonly string[];
}

/** Extends the log, if it is still at this `revision`. It may have no leaves. */
export interface LogAppend {
  readonly revision: number;
  readonly leaves: readonly Leaf[];
  readonly nodes: readonly TreeNode[];
  readonly checkpoint: string;
  readonly edge: readonly string[];
}

/** The log, which only `JournalIndex.write` and `Claim.deleteSession` append to. */
export interface ReceiptLog {
  head(): Promise<LogHead>;
  /** In order, from `start` up to but not including `end`. */
  leaves(start: number, end: number): Promise<readonly PlacedLeaf[]>;
  /** In order, those about a session or, given `callIds`, about those calls of it. */
  about(sessionId: SessionId, callIds?: readonly string[]): Promise<readonly PlacedLeaf[]>;
  /** The hash of each, if it is stored. */
  nodes(ids: readonly NodeId[]): Promise<readonly (string | undefined)[]>;
  /** Stores both durably. False if the log is no longer at this `revision`. */
  setHold(change: Pick<LogHead, 'revision' | 'endedOrigins'> & { hold: Hold }): Promise<boolean>;
}
