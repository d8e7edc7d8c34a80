import { PortFailure } from '@tollgate/ports';
import type { Claim, Exceeded } from '@tollgate/ports';
import { claimLost } from '@tollgate/ports/internal';
import type { SessionId } from '@tollgate/types';
import type { Blobs } from './blobs.ts';
import type { CallKeys } from './call-keys.ts';
import type { Charges } from './charges.ts';
import type { Claims } from './claims.ts';
import type { Database } from './database.ts';
import type { Derived } from './derived.ts';
import { ownHolder } from './holder.ts';
import type { InboxWatch, Watcher } from './inbox-watch.ts';
import type { Scrubber } from './scrubber.ts';
import type { Sessions } from './sessions.ts';

interface Store {
  readonly database: Database;
  readonly sessions: Sessions;
  readonly claims: Claims;
  readonly blobs: Blobs;
  readonly callKeys: CallKeys;
  readonly charges: Charges;
  readonly derived: Derived;
  readonly inboxWatch: InboxWatch;
  readonly scrubber: Scrubber;
}

/** Takes a session, and returns the handle through which its holder writes. */
export async function claimSession(
  { database, sessions, claims, blobs, callKeys, charges, derived, inboxWatch, scrubber }: Store,
  sessionId: SessionId,
  brief: boolean,
): Promise<Claim> {
  const { epoch, seen } = await claims.take(sessionId, brief, (taken) => ({
    epoch: taken,
    seen: sessions.head(sessionId).inboxSequence,
  }));
  claims.keep(epoch);
  const watcher: Watcher = { sessionId, seen, listeners: [] };

  function end(): void {
    claims.forget(epoch);
    inboxWatch.remove(epoch);
  }

  function assertNotEnded(): void {
    database.assertOpen();
    if (!claims.isKept(epoch)) throw claimLost(sessionId);
  }

  function endIfOver(error: unknown): never {
    if (error instanceof PortFailure) {
      if (error.code === 'claim_lost' || error.commit === 'committed') end();
    }
    throw error;
  }

  return {
    epoch,
    holder: ownHolder(),
    inbox: () => database.read(() => sessions.inbox(sessionId)),

    async append(commit) {
      assertNotEnded();
      const write = (): boolean | Exceeded => {
        claims.assertCurrent(sessionId, epoch);
        const written = sessions.append(sessionId, commit);
        if (written === true && commit.release) claims.remove(epoch);
        return written;
      };
      const writing = commit.mayBeLost ? database.writeUnsynced(write) : database.write(write);
      const written = await writing.catch(endIfOver);
      if (written === true && commit.release) end();
      return written;
    },

    watch(listener) {
      if (!claims.isKept(epoch)) return;
      watcher.listeners.push(listener);
      inboxWatch.add(epoch, watcher);
    },

    async deleteSession(append) {
      assertNotEnded();
      const erase = (): boolean => {
        claims.assertCurrent(sessionId, epoch);
        if (!derived.forget(sessionId, append)) return false;
        sessions.remove(sessionId);
        blobs.remove(sessionId);
        callKeys.spend(sessionId);
        charges.forget(sessionId);
        claims.remove(epoch);
        return true;
      };
      if (!(await database.erase(erase).catch(endIfOver))) return false;
      end();
      scrubber.afterDeletion();
      await database.giveWay();
      return true;
    },

    async abandon() {
      if (!claims.isKept(epoch)) return;
      end();
      // If the row cannot be removed, it expires.
      await database.write(() => claims.remove(epoch)).catch(() => undefined);
    },
  };
}
