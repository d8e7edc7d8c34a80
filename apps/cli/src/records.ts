import { openRecords } from '@tollgate/host/internal';
import type { Runtime, SessionSummary } from '@tollgate/runtime';
import { hostOptions } from './context.ts';
import type { Context } from './context.ts';

const PAGE_SESSIONS = 1000;

/** Lends out a runtime that needs no model and no configuration. */
export async function withRecords<Result>(
  context: Context,
  use: (runtime: Runtime) => Promise<Result>,
  sessionId?: string,
): Promise<Result> {
  const runtime = await openRecords(hostOptions(context), sessionId);
  return use(runtime).finally(() => runtime.close());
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
