import { isDeepStrictEqual } from 'node:util';
import type { HandlerContext } from '@tollgate/runtime';
import type { Json } from '@tollgate/types';
import type { CallFacts, Ledger } from './ledger.ts';

/** Checks an action at the moment that its handler begins. */
export function checkBeginning(
  ledger: Ledger,
  { callId, generation, idempotencyKey }: HandlerContext,
  args: Json,
  now: number,
): CallFacts | undefined {
  const call = ledger.calls.get(callId);
  const intent = call?.intents.find(({ attempt }) => attempt === generation);
  if (!call || !intent) {
    ledger.fail('decided_first', `${callId} ran before its intent was stored.`);
    return undefined;
  }
  ledger.expect(
    isDeepStrictEqual(args, intent.proposal.facts.args) && now < intent.lease.expiresAt,
    'decided_first',
    `${callId} ran with other arguments than its intent's, or after its lease.`,
  );
  ledger.expect(!call.begun.has(generation), 'never_twice', `${callId} ran twice on one intent.`);
  call.idempotencyKey ??= idempotencyKey;
  ledger.expect(
    call.idempotencyKey === idempotencyKey,
    'never_twice',
    `${callId} changed its key.`,
  );
  return call;
}

/** Takes in a real change to the world. */
export function noteEffect(ledger: Ledger, call: CallFacts): void {
  ledger.expect(++call.effects === 1, 'never_twice', `${call.id} (${call.tool}) happened twice.`);
}
