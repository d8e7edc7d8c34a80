import type {
  Commit,
  Delivery,
  Exceeded,
  InboxRecord,
  IndexEntry,
  IndexUpdate,
  LogAppend,
  Postponement,
  Subscription,
} from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';

/** One write of a session, as the procedures read it. Its `notice` goes to all listeners if it is done. */
export type Operation = { readonly sessionId: SessionId; readonly notice?: string } & (
  | {
      readonly kind: 'claim';
      readonly holder: string;
      readonly brief: boolean;
      readonly token: string;
      /** A claim that this journal knows to be alive, however late its heartbeat. */
      readonly keptToken: string | undefined;
    }
  | ({
      readonly kind: 'append';
      readonly token: string;
      /** As text, since JSON has no infinity. */
      readonly dueAt?: string;
    } & Omit<Commit, 'dueAt'>)
  | ({ readonly kind: 'send' } & InboxRecord)
  | { readonly kind: 'abandon'; readonly token: string }
  | { readonly kind: 'put_blob'; readonly key: string; readonly base64: string }
  | { readonly kind: 'clear_blobs' }
  | { readonly kind: 'bind_key'; readonly callKey: string }
);

/** An update whose entries have their terms in one text, with spaces between. */
type PackedUpdate = Omit<IndexUpdate, 'put'> & {
  readonly put: readonly (Omit<IndexEntry, 'terms'> & { readonly terms: string })[];
};

/** One write that changes the index, the receipt log or the outbox. */
export type DerivedOperation =
  | {
      readonly kind: 'index';
      readonly updates: readonly PackedUpdate[];
      readonly append?: LogAppend;
    }
  | { readonly kind: 'mark'; readonly sessionIds: readonly SessionId[] }
  | { readonly kind: 'clear_index' }
  | { readonly kind: 'subscribe'; readonly subscription: Subscription }
  | { readonly kind: 'lapse'; readonly now: number }
  | {
      readonly kind: 'take';
      readonly name: string;
      readonly now: number;
      readonly until: number;
      readonly limit: number;
    }
  | {
      readonly kind: 'settle';
      readonly name: string;
      readonly id: string;
      readonly postponement?: Postponement;
    }
  | {
      readonly kind: 'set_hold';
      readonly revision: number;
      readonly hold: string;
      readonly endedOrigins: readonly string[];
    }
  | {
      readonly kind: 'delete';
      readonly sessionId: SessionId;
      readonly token: string;
      readonly append?: LogAppend;
    };

/** Whatever the procedure `write` takes. */
export type AnyOperation = Operation | DerivedOperation;

/** What became of an operation. */
export type Result =
  | { readonly outcome: 'done' | 'refused' | 'lost' }
  /** The session's holder has missed its heartbeats, but its grace has not run out. */
  | { readonly outcome: 'silent' }
  | { readonly outcome: 'claimed'; readonly epoch: number; readonly inboxSequence: number }
  | { readonly outcome: 'bound'; readonly sessionId: SessionId | null }
  | ({ readonly outcome: 'exceeded' } & Exceeded['exceeded'])
  | { readonly outcome: 'taken'; readonly deliveries: readonly Delivery[] }
  | { readonly outcome: 'busy'; readonly brief: boolean }
  | { readonly outcome: 'conflict'; readonly expected: number; readonly given: number };
