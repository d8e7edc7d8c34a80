import type { Journal, SessionListing, SessionStatus } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';

const PREFIX = 'automation:';
/** Most prefixes have few sessions, and a page runs on past them. So pages begin small. */
const FIRST_PAGE_SESSIONS = 16;
const MAX_PAGE_SESSIONS = 512;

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

/** The start of the UTC day in a run's id, or NaN. */
export const dayOf = (runId: string): number =>
  Date.parse(runId.replace(/^.*:(\d{4})(\d\d)(\d\d)T.*$/, '$1-$2-$3'));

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
  { from = prefix, ...filter }: { status?: SessionStatus; due?: true; from?: string } = {},
): AsyncGenerator<SessionListing> {
  let after = from as SessionId;
  for (let limit = FIRST_PAGE_SESSIONS; ; limit = Math.min(2 * limit, MAX_PAGE_SESSIONS)) {
    const page = await journal.list({ ...filter, after, limit });
    for (const listing of page) {
      if (!listing.sessionId.startsWith(prefix)) return;
      yield listing;
      after = listing.sessionId;
    }
    if (page.length < limit) return;
  }
}

/** Their ids, all at once. */
export async function idsUnder(...query: Parameters<typeof sessionsUnder>): Promise<SessionId[]> {
  const ids: SessionId[] = [];
  for await (const { sessionId } of sessionsUnder(...query)) ids.push(sessionId);
  return ids;
}
