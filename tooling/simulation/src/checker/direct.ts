// Direct calls: which requests are one call, and whether a reply tells the truth.
import { isDeepStrictEqual } from 'node:util';
import type { CallReply } from '@tollgate/runtime';
import { ACTIONS, REPEATABLE } from '../rules.ts';
import { openAttempts } from './attempts.ts';
import { editIn } from './intents.ts';
import { actionOf, isUnsettled } from './ledger.ts';
import type { Asking, CallFacts, DirectCall, Ledger } from './ledger.ts';

const isFor = ({ caller, action }: Asking, { tool, givenArgs, direct }: DirectCall): boolean =>
  caller === direct.caller && action === actionOf(tool, givenArgs);

/** Identical calls of the others may run side by side. */
const isAlwaysJoined = ({ tool }: CallFacts): boolean => tool !== REPEATABLE && tool !== 'look';

/** Whether a caller had the call's final reply before this request began. */
const wasHeard = ({ direct }: DirectCall, { order }: Asking): boolean =>
  (direct.heardAt ?? Infinity) <= order;

const keyOf = ({ caller, key }: Asking): string => `${caller ?? 'nobody'} ${key ?? ''}`;

/** Checks a direct call at the moment that the store accepts its opening. */
export function checkOpened(ledger: Ledger, call: DirectCall): void {
  const { id, session, direct } = call;
  const askings = ledger.askings.filter(
    (asking) => isFor(asking, call) && (asking.key !== undefined) === direct.hasKey,
  );
  const [asking] = askings;
  if (!asking) return ledger.fail('one_call_a_key', `Nobody asked for ${id} as it is stored.`);
  const twins = ledger.directCalls.filter((one) => isFor(asking, one));
  if (direct.hasKey) {
    const keys = new Set(askings.map(keyOf)).size;
    const isSpare = twins.filter((one) => one.direct.hasKey).length >= keys;
    return ledger.expect(!isSpare, 'one_call_a_key', `${id} is one call too many for its keys.`);
  }
  const unanswered = twins.find((one) => one.session === session && !one.direct.isReplied);
  if (unanswered && isAlwaysJoined(call))
    ledger.fail('joined', `${id} was opened before the final reply of ${unanswered.id}.`);
}

/** Takes in the record of a final reply. A worker that finishes a call has nobody to give one to. */
export function noteReplied(ledger: Ledger, call: DirectCall): void {
  ledger.expect(
    call.result !== undefined && ledger.askings.some((one) => !one.isOver && isFor(one, call)),
    'joined',
    `${call.id} is recorded as replied to, with no result or with nobody asking.`,
  );
  call.direct.isReplied = true;
}

/** Only its own caller's abort, or a cancel that names no turn, stops a direct call. */
export function checkStopped(ledger: Ledger, call: DirectCall): void {
  const { id, session } = call;
  const opening = session.events.findIndex((event) => 'callId' in event && event.callId === id);
  const readBefore = session.events.slice(0, opening).filter((event) => 'inboxSequence' in event);
  const wasCancelled = session.sent
    .slice(readBefore.length)
    .some((one) => one.type === 'cancel_requested' && !ledger.namedCancels.has(one.idempotencyKey));
  ledger.expect(
    wasCancelled || ledger.askings.some((one) => one.isAborted && isFor(one, call)),
    'cancel_aimed',
    `${id} was stopped, and nobody had cancelled or aborted it.`,
  );
}

/** The final statuses that the store bears out. A person can settle a call that ended in doubt. */
function finalStatusesOf(call: CallFacts): CallReply['status'][] {
  const { result } = call;
  if (result === undefined) return [];
  if (result === 'success' || result === 'rejected') return [result];
  if (result === 'proven_failure') return ['failure'];
  const settledAs = openAttempts(call).at(-1)?.settledAs;
  return [
    ...(settledAs === 'happened' ? (['success'] as const) : []),
    ...(settledAs === 'not_happened' || result === 'failure' ? (['failure'] as const) : []),
  ];
}

function checkSameCall(ledger: Ledger, asking: Asking, call: DirectCall, reply: CallReply): void {
  const { id, direct } = call;
  if (asking.key === undefined) {
    ledger.expect(
      isFor(asking, call) && (asking.sessionId ?? reply.sessionId) === call.session.id,
      'joined',
      `${id} was given for a call that is not identical, or is in another session.`,
    );
    ledger.expect(
      !wasHeard(call, asking),
      'joined',
      `${id} was joined after its final reply, so a new call was silently dropped.`,
    );
  } else {
    const first = ledger.callOfKey.get(keyOf(asking)) ?? call;
    ledger.callOfKey.set(keyOf(asking), first);
    direct.key ??= keyOf(asking);
    ledger.expect(
      first === call && direct.hasKey && direct.key === keyOf(asking) && isFor(asking, call),
      'one_call_a_key',
      `The key "${keyOf(asking)}" gave ${id}, which is not its call.`,
    );
  }
}

function checkContent(ledger: Ledger, asking: Asking, call: DirectCall, reply: CallReply): void {
  const { id, direct, requests, intents } = call;
  const { status, waiting, joined } = reply;
  const expect = (holds: boolean, fault: string): void =>
    ledger.expect(holds, 'truthful_reply', `The reply for ${id} (${status}) ${fault}.`);
  expect(reply.sessionId === call.session.id, 'names another session');
  expect(joined || (call.madeAt > asking.place && !direct.hasOpener), 'hides that it joined');
  direct.hasOpener ||= !joined;
  expect(
    waiting.every((shown) => requests.some(({ opened }) => opened.requestId === shown.id)),
    'lists a request that is not stored',
  );
  if (status === 'waiting') {
    expect(!wasHeard(call, asking), 'comes after its final one');
    // Whoever gave up is owed no way forward, and an answer may have come since the call stopped.
    const wasAnswered = requests.some(({ answers }) => answers.length > 0);
    return expect(waiting.length > 0 || wasAnswered || !!asking.isAborted, 'waits for nothing');
  }
  expect(finalStatusesOf(call).includes(status), `is not borne out by ${call.result ?? 'nothing'}`);
  if (status !== 'success' || !ACTIONS.has(call.tool) || intents.length === 0) return;
  const edit = requests.flatMap(({ answers }) => answers.map(editIn)).findLast(Boolean);
  expect(isDeepStrictEqual(reply.editedArgs, edit), "does not show the approver's edit");
  const { handler } = call.attempts.at(-1) ?? {};
  if (!ledger.found.has(id)) expect(reply.output === handler?.output, "is not the tool's value");
}

/** Checks a reply at the moment that its caller has it. */
export function checkReply(ledger: Ledger, asking: Asking, reply: CallReply): void {
  const call = ledger.directCalls.find(({ id }) => id === reply.callId);
  if (!call) return ledger.fail('truthful_reply', `${reply.callId} has a reply and no record.`);
  checkSameCall(ledger, asking, call, reply);
  checkContent(ledger, asking, call, reply);
  // A result that was given to someone who had left is kept for when they come back.
  if (reply.status === 'waiting' || asking.isAborted) return;
  ledger.expect(
    call.direct.isReplied === true,
    'truthful_reply',
    `The final reply for ${call.id} was given before the store knew of it.`,
  );
  call.direct.heardAt ??= ledger.askings.length;
}

export const isAtRest = ({ result, requests }: CallFacts): boolean =>
  result !== undefined && !requests.some(isUnsettled);
