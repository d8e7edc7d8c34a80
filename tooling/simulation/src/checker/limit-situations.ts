import type { RuntimeEvent, Verdict } from '@tollgate/types';
import type { Maybe } from '../coverage.ts';
import { countEffects } from './attempts.ts';
import { amountIn, isIn, totalOf } from './charges.ts';
import { isUnsettled } from './ledger.ts';
import type { Attempt, Draw, Ledger } from './ledger.ts';
import { excusesFor } from './limits.ts';

function verdictIn(event: RuntimeEvent): Verdict | undefined {
  if (event.type === 'call_rejected') return event.proposal?.verdict;
  const request = event.type === 'request_opened' ? event.request : undefined;
  return request?.kind === 'approval' ? request.proposal.verdict : undefined;
}

/** What a request or a denial shows to have been exercised. */
export function ofStop({ limits, holds }: Ledger, event: RuntimeEvent): Maybe[] {
  const stopping = limits.filter(({ name }) => verdictIn(event)?.rules.includes(name));
  return stopping.map(({ counts, decision }) => {
    if (counts === 'calls') return 'calls that a count stopped';
    if (counts === 'amounts')
      return decision === 'deny' ? 'calls that a sum denied' : 'calls that a sum asked about';
    return holds.some(({ call }) => call.requests.some(isUnsettled))
      ? 'calls that an unknown outcome stopped'
      : 'calls that a running one stopped';
  });
}

/** The same for the failure of a call that was charged. */
export function ofFailure({ holds }: Ledger, event: RuntimeEvent): Maybe[] {
  if (event.type !== 'call_finished' || event.outcome.status !== 'failure') return [];
  if (!holds.some(({ call }) => call.id === event.callId)) return [];
  return [event.outcome.proven ? 'charges given back' : 'charges kept after a failure'];
}

/** A retry shares its key's charge, so a service that ignores keys can do more than was charged. */
function isPassedByRetry({ attempt, view, room, holds }: Draw): boolean {
  const { limit, except, since } = view;
  const first = holds.find(
    ({ key, call, at, attempts, standing }) =>
      key === except &&
      call !== attempt.call &&
      at > since &&
      standing !== 'disproved' &&
      countEffects(attempts) > 0,
  );
  if (!first || limit.counts === 'running') return false;
  return totalOf(holds, view).least + amountIn(limit, first.order) > room;
}

/** The same for an effect that was charged. */
export function ofCharge({ holds, draws, limits }: Ledger, attempt: Attempt): Maybe[] {
  const hold = holds.find(({ attempts }) => attempts.includes(attempt));
  if (!hold) return [];
  const { call, key, attempts } = hold;
  const own = draws.filter((draw) => draw.attempt === attempt);
  return [
    call.session.parent && 'charges in a child',
    call.direct && 'charges of direct calls',
    own.length < limits.length && 'limits waived by an approval',
    attempts.length > 1 && 'reruns on one charge',
    holds.some((one) => one.key === key && one.call !== call) && 'retries on one charge',
    own.some(({ view }) => holds.some((one) => isIn(view, one) && one.at <= view.since)) &&
      'charges that a window had left behind',
    own.flatMap(excusesFor).length > 0 && 'limits passed after a wrong word',
    own.some(isPassedByRetry) && 'limits passed by a retry that happened twice',
  ];
}
