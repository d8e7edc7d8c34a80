import { isDeepStrictEqual } from 'node:util';
import type { EventOf, Json } from '@tollgate/types';
import { ACTIONS, APPROVAL_LIFETIME_MS, approversNeeded } from '../rules.ts';
import { isUnsettled, lineOf } from './ledger.ts';
import type { Answered, CallFacts, Ledger, RequestFacts } from './ledger.ts';

type Intent = EventOf<'call_started'>;

const answersTo = ({ requests }: CallFacts): Answered[] =>
  requests.flatMap(({ answers }) => answers);

export const editIn = ({ answer }: Answered): Json | undefined =>
  answer.kind === 'approve' ? answer.args : undefined;

/** The people who consented to a request. Whoever made its arguments, by an edit, is one of them. */
function consentsTo(request: RequestFacts): Answered[] {
  const { requests } = request.call;
  const edits = requests[requests.indexOf(request) - 1]?.answers.filter(editIn) ?? [];
  return [
    ...edits,
    ...request.answers.filter((one) => one.answer.kind === 'approve' && !editIn(one)),
  ];
}

function checkApproval(ledger: Ledger, call: CallFacts, intent: Intent, needed: number): void {
  const expect = (holds: boolean, fault: string): void =>
    ledger.expect(holds, 'approved', `${call.id} started ${fault}.`);
  const approval = call.requests.find(({ opened }) => opened.requestId === intent.approvalId);
  const asked = approval?.opened.request;
  if (!approval || asked?.kind !== 'approval') return expect(false, 'with no approval');

  const inTime = consentsTo(approval).filter(
    ({ sentAt }) => intent.lease.grantedAt - sentAt < APPROVAL_LIFETIME_MS,
  );
  const people = new Set(inTime.map(({ by }) => by.id)).size;
  expect(people >= needed, `with ${people} of ${needed} approvers`);
  expect(!approval.isVoid, 'on a void approval');
  expect(
    isDeepStrictEqual(asked.proposal.facts.args, intent.proposal.facts.args),
    'with other arguments than were approved',
  );
  expect(
    asked.proposal.verdict.policyDigest === intent.proposal.verdict.policyDigest,
    'on an approval given under another policy',
  );
  // A rerun under the same key is the same action, which has its approval already.
  const isRerun = call.intents.length > 0 && !call.isCleared;
  const wasUsed = call.intents.some(({ approvalId }) => approvalId === intent.approvalId);
  expect(isRerun || !wasUsed, 'on an approval that had been used');
}

function checkAllowed(ledger: Ledger, call: CallFacts, intent: Intent): void {
  const { args } = intent.proposal.facts;
  const answers = answersTo(call);
  ledger.expect(
    isDeepStrictEqual(args, answers.map(editIn).findLast(Boolean) ?? call.modelArgs),
    'approved',
    `${call.id} started with arguments that are not the model's, or the last approver's edit.`,
  );
  ledger.expect(
    answers.every(({ answer }) => answer.kind !== 'deny'),
    'approved',
    `${call.id} started after a denial was accepted.`,
  );
  const followsDoubt = [...ledger.requests.values()].some(
    (request) =>
      isUnsettled(request) && request.call.tool === call.tool && request.openedAt < call.madeAt,
  );
  const { amount } = args as { amount: number };
  const needed = Math.max(approversNeeded(amount), followsDoubt ? 1 : 0);
  if (needed > 0) checkApproval(ledger, call, intent, needed);
}

/** The model must have had every accepted correction before it made the call. */
function checkUninterrupted(ledger: Ledger, call: CallFacts): void {
  for (const { corrections, openTurn, id } of lineOf(call.session)) {
    for (const [text, { deliveredAt = Infinity }] of corrections) {
      const fault = `${call.id} started, but was made without "${text}", which ${id} had accepted.`;
      ledger.expect(deliveredAt < call.madeAt, 'corrections_first', fault);
    }
    const fault = `${call.id} started after ${id} had accepted a cancel, or ended its turn.`;
    ledger.expect(openTurn?.isCancelled === false, 'corrections_first', fault);
  }
}

/** Checks an intent at the moment that the store accepts it. */
export function checkIntent(ledger: Ledger, call: CallFacts, intent: Intent): void {
  ledger.expect(!call.result, 'one_result', `${call.id} started after its result.`);
  if (call.tool !== 'look') checkUninterrupted(ledger, call);
  if (!ACTIONS.has(call.tool)) return;
  checkAllowed(ledger, call, intent);
  ledger.expect(
    call.intents.length === 0 || call.isCleared || call.tool === 'charge',
    'never_twice',
    `${call.id} started again, and nobody had said that it did not happen.`,
  );
}
