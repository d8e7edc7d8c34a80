import { setTimeout as sleep } from 'node:timers/promises';
import { ed25519Verifier, PortFailure } from '@tollgate/ports';
import type {
  Claim,
  InboxRecord,
  Journal,
  JournalRecord,
  SessionListing,
  Signer,
  Verifier,
} from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { EventId, RuntimeEvent, SessionId } from '@tollgate/types';
import type { InboxEntry, Redactor } from '@tollgate/types/internal';
import { examine, examineInbox } from '../proof/verify.ts';
import type { Problem } from '../proof/verify.ts';
import { foldInboxEntry } from '../state/fold-inbox.ts';
import { fold } from '../state/fold.ts';
import { emptyState, present } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { LiveFeed } from './live-feed.ts';
import type { LiveItem } from './live-feed.ts';

const BRIEF_CLAIM_POLL_MS = 10;
const MAX_BRIEF_CLAIM_POLLS = 500;
const LISTING_PAGE_SESSIONS = 500;

/** By signer, since many short-lived runners may share one journal. */
const trusted = new WeakMap<Signer, { readonly keys: string; readonly verifier: Verifier }>();

/** A verified session. */
export interface LoadedSession {
  readonly state: SessionState;
  readonly events: readonly RuntimeEvent[];
  readonly tail: JournalRecord | undefined;
  readonly unread: readonly InboxEntry[];
}

function isBusy(error: unknown): error is PortFailure {
  return error instanceof PortFailure && error.code === 'session_busy';
}

export const sessionNotFound = (sessionId: string): TollgateError =>
  new TollgateError(
    'session_not_found',
    `There is no session ${JSON.stringify(sessionId)}. Check the id and the journal.`,
  );

export function journalInvalid(sessionId: SessionId, problem: Problem | undefined): TollgateError {
  const code =
    problem?.code === 'format_unsupported' ? 'journal_format_unsupported' : 'journal_invalid';
  return new TollgateError(
    code,
    `The journal of ${sessionId} is refused. ${problem?.message ?? ''}`,
  );
}

/** A journal seen as sessions. Nothing comes out of it that has not been verified. */
export class SessionStore {
  readonly journal: Journal;
  /** What is written goes through this first. */
  readonly redactor: Redactor;
  readonly live = new LiveFeed();

  constructor(journal: Journal, redactor: Redactor) {
    this.redactor = redactor;
    this.journal = journal;
  }

  /** Keys can rotate while a process runs, but parsing them is slow. */
  async verifier(): Promise<Verifier> {
    const { signer } = this.journal;
    const publicKeys = await signer.publicKeys();
    const keys = publicKeys.join();
    const known = trusted.get(signer);
    if (known?.keys === keys) return known.verifier;
    const verifier = ed25519Verifier(publicKeys);
    trusted.set(signer, { keys, verifier });
    return verifier;
  }

  async load(sessionId: SessionId): Promise<LoadedSession> {
    const stored = await this.journal.read(sessionId);
    const verifier = await this.verifier();
    const { events, unread, problems } = examine(sessionId, stored, verifier, 'quick');
    if (problems.length > 0)
      throw journalInvalid(sessionId, examine(sessionId, stored, verifier, 'thorough').problems[0]);
    const state = emptyState(sessionId);
    for (const event of events) fold(state, event);
    return { state, events, unread, tail: stored.records.at(-1) };
  }

  /** The events that follow a verified record. */
  async readAfter(sessionId: SessionId, tail: JournalRecord | undefined): Promise<LiveItem[]> {
    const { records } = await this.journal.read(sessionId, tail?.sequence);
    const verifier = await this.verifier();
    const { events, problems } = examine(
      sessionId,
      { records, inbox: [] },
      verifier,
      'quick',
      tail,
    );
    if (problems.length > 0) throw journalInvalid(sessionId, problems[0]);
    return records.map((record, index) => ({ record, event: present(events[index], 'event') }));
  }

  /** The state as it will be once the inbox has been read: what a sender must go by. */
  async peek(sessionId: SessionId): Promise<SessionState> {
    const { state, unread } = await this.load(sessionId);
    for (const entry of unread)
      foldInboxEntry(state, entry, `inbox-${entry.inboxSequence}` as EventId);
    return state;
  }

  async readEntries(
    { sessionId, inboxSequence }: SessionState,
    inbox: readonly InboxRecord[],
  ): Promise<InboxEntry[]> {
    const { unread, problems } = examineInbox(
      sessionId,
      inbox,
      inboxSequence,
      await this.verifier(),
    );
    if (problems.length > 0) throw journalInvalid(sessionId, problems[0]);
    return unread;
  }

  /** Waits out a sender that is only moving the inbox, but never another run. */
  async claim(sessionId: SessionId, { brief = false } = {}): Promise<Claim> {
    for (let poll = 0; ; poll++) {
      try {
        return await this.journal.claim(sessionId, { brief });
      } catch (error) {
        if (!isBusy(error)) throw error;
        if (!error.retryable || poll === MAX_BRIEF_CLAIM_POLLS) {
          const message = `The session ${sessionId} is running. Steer it, or wait for it to end.`;
          throw new PortFailure({
            kind: 'conflict',
            code: 'session_busy',
            message,
            commit: 'not_committed',
          });
        }
      }
      await sleep(BRIEF_CLAIM_POLL_MS);
    }
  }

  async *listAll(
    filter: Pick<Parameters<Journal['list']>[0], 'status' | 'due'>,
  ): AsyncGenerator<SessionListing> {
    let page: readonly SessionListing[] = [];
    do {
      page = await this.journal.list({
        ...filter,
        after: page.at(-1)?.sessionId,
        limit: LISTING_PAGE_SESSIONS,
      });
      yield* page;
    } while (page.length === LISTING_PAGE_SESSIONS);
  }
}
