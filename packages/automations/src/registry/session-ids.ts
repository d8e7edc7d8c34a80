import type { Journal, SessionListing, SessionStatus } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';

const PREFIX = 'automation:';
const LISTING_PAGE_SESSIONS = 500;

export const REGISTRIES = `${PREFIX}def:`;
export const RUNS = `${PREFIX}run:`;
export const STEPS = `${PREFIX}step:`;
export const UPLOADS = `${PREFIX}upload:`;

/** Whether a session belongs to automations. Let nothing else run, steer or answer it. */
export const isAutomationSession = (sessionId: string): boolean => sessionId.startsWith(PREFIX);

export const registryIdOf = (name: string): SessionId => `${REGISTRIES}${name}` as SessionId;

export const runsOf = (name: string): string => `${RUNS}${name}:`;

/** An automation's runs sort by time, and those of one UTC day share a prefix. */
export function runIdOf(name: string, time: number, suffix: string): SessionId {
  const stamp = new Date(time).toISOString().replace(/[-:.]/g, '');
  return `${runsOf(name)}${stamp}-${suffix}` as SessionId;
}

export const runsOfDay = (name: string, time: number): string =>
  runIdOf(name, time, '').slice(0, runsOf(name).length + 'yyyymmdd'.length);

/** The id of an attempt's session names its origin: the automation, the run and the step. */
export const stepSessionIdOf = (runId: string, stepId: string): SessionId =>
  `${runId.replace(RUNS, STEPS)}:${stepId}` as SessionId;

export function originOf(stepSessionId: string): { runId: SessionId; stepId: string } {
  const cut = stepSessionId.lastIndexOf(':');
  return {
    runId: stepSessionId.slice(0, cut).replace(STEPS, RUNS) as SessionId,
    stepId: stepSessionId.slice(cut + 1),
  };
}

/** The sessions whose ids begin so, in order. */
export async function* sessionsUnder(
  journal: Journal,
  prefix: string,
  status?: SessionStatus,
): AsyncGenerator<SessionListing> {
  let page: readonly SessionListing[] = [];
  do {
    const after = page.at(-1)?.sessionId ?? (prefix as SessionId);
    page = await journal.list({ status, after, limit: LISTING_PAGE_SESSIONS });
    for (const listing of page) {
      if (!listing.sessionId.startsWith(prefix)) return;
      yield listing;
    }
  } while (page.length === LISTING_PAGE_SESSIONS);
}
