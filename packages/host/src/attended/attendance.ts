import type { RunRequest, WaitingRequest } from '@tollgate/runtime';
import type { SessionHost } from '../host.ts';

/** What came of asking. `later` leaves the request open; `message` is a correction for the model. */
export type Reply =
  | { readonly kind: 'answered' | 'later' }
  | { readonly kind: 'cancel'; readonly request: WaitingRequest; readonly reason: string }
  | { readonly kind: 'message'; readonly text: string };

/** A session whose work runs in this process, for a person who is there while it does. */
export interface Attendance extends Pick<RunRequest, 'attributes'> {
  readonly host: SessionHost;
  /** Its caller is that person. */
  readonly authority: NonNullable<RunRequest['authority']> & { readonly caller: string };
  /** Puts a request to them, and records their answer. Without it, every request is left open. */
  readonly ask?: (request: WaitingRequest) => Promise<Reply>;
  /** Hears that something which they sent could not be stored. */
  readonly onProblem: (message: string) => void;
}

/** Whether this person's answer could count. Their name is only asserted, so they have no role. */
function canAnswer(
  { approvers = [], needs = [{ approvers: 1 }] }: WaitingRequest,
  by: string,
): boolean {
  return !approvers.some(({ id }) => id === by) && needs.some(({ role }) => role === undefined);
}

/** Puts each open request to the person, once, if they can answer it. */
export async function askAll(
  { ask, authority }: Attendance,
  list: () => Promise<readonly WaitingRequest[]>,
): Promise<Reply> {
  if (!ask) return { kind: 'later' };
  const asked = new Set<string>();
  for (;;) {
    // Read afresh each time: someone else may answer, and a correction voids approvals.
    const open = await list();
    const next = open.find((one) => !asked.has(one.id) && canAnswer(one, authority.caller));
    if (!next) return { kind: open.length === 0 || asked.size > 0 ? 'answered' : 'later' };
    asked.add(next.id);
    const reply = await ask(next);
    if (reply.kind !== 'answered') return reply;
  }
}
