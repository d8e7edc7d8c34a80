import type { Hindrance } from '@tollgate/adapter-sqlite/internal';
import { launchKeyOf } from '@tollgate/adapter-sqlite/internal/project';
import { automationOf } from '@tollgate/automations/internal';
import { createRuntime } from '@tollgate/runtime';
import type { Runtime, SessionSummary } from '@tollgate/runtime';
import { codeOf, isRefusedJournal } from '@tollgate/types/internal';
import { existingJournal, journalFile } from '../data-folder.ts';

const PAGE_SESSIONS = 1000;

/** Sessions that only work together: an automation's, or one with its subagents'. */
export interface Holding {
  readonly kind: 'automation' | 'session';
  readonly name: string;
  readonly sessionIds: readonly string[];
}

/** A holding, and why it stayed where it was, if it did. */
export interface Moved extends Holding {
  readonly hindrance?: Hindrance;
}

/** Every session in the journal. */
export async function allSessions(runtime: Runtime): Promise<SessionSummary[]> {
  const all: SessionSummary[] = [];
  for (;;) {
    const page = await runtime.sessions({ after: all.at(-1)?.sessionId, limit: PAGE_SESSIONS });
    all.push(...page);
    if (page.length < PAGE_SESSIONS) return all;
  }
}

async function withDescendants(runtime: Runtime, sessionId: string): Promise<string[]> {
  const events = await runtime.events(sessionId).catch((error: unknown) => {
    // It cannot be run either, so it needs no child.
    if (isRefusedJournal(error) || codeOf(error) === 'session_not_found') return [];
    throw error;
  });
  const ids = [sessionId];
  for (const event of events) {
    if (event.type === 'call_started' && event.child)
      ids.push(...(await withDescendants(runtime, event.child.sessionId)));
  }
  return ids;
}

async function holdingsOf(runtime: Runtime): Promise<Holding[]> {
  const automations = new Map<string, string[]>();
  const holdings: Holding[] = [];
  for (const { sessionId: id } of await allSessions(runtime)) {
    const name = automationOf(id);
    if (name !== undefined) {
      const sessionIds = automations.get(name) ?? [];
      if (sessionIds.length === 0) holdings.push({ kind: 'automation', name, sessionIds });
      automations.set(name, sessionIds);
      sessionIds.push(id);
    } else {
      holdings.push({ kind: 'session', name: id, sessionIds: await withDescendants(runtime, id) });
    }
  }
  const children = new Set(holdings.flatMap(({ sessionIds }) => sessionIds.slice(1)));
  return holdings.filter(({ kind, name }) => kind === 'automation' || !children.has(name));
}

/** All that a data folder's journal holds. */
export async function holdingsIn(dataDir: string): Promise<Holding[]> {
  const runtime = createRuntime({ journal: await existingJournal(dataDir) });
  return holdingsOf(runtime).finally(() => runtime.close());
}

/** Moves holdings from one data folder's journal to another's. */
export async function moveHoldings(
  from: string,
  to: string,
  holdings: readonly Holding[],
): Promise<Moved[]> {
  if (holdings.length === 0) return [];
  const { moveSessions } = await import('@tollgate/adapter-sqlite/internal');
  const groups = holdings.map(({ sessionIds }) => sessionIds);
  const hindrances = await moveSessions(journalFile(from), journalFile(to), groups);
  return holdings.map((holding, index) => ({ ...holding, hindrance: hindrances[index] }));
}

/** The launch keys of the sessions that stayed. */
export const keysLeft = (moved: readonly Moved[]): Set<string> =>
  new Set(moved.flatMap(({ name, hindrance }) => (hindrance ? [launchKeyOf(name)] : [])));
