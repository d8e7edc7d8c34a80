import { memoryJournal } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { describe, expect, test } from 'vitest';
import { call, deferred, ofType, pay, refundAgent } from './fixtures.ts';

/** A journal whose holder hears nothing of its inbox until it looks. */
const unwatched = (journal) => ({
  ...journal,
  claim: async (...args) => ({ ...(await journal.claim(...args)), watch() {} }),
});

describe.each([
  ['allows', 'allow'],
  ['asks anew about', 'ask'],
])('as a changed policy %s a waiting call', (_, decision) => {
  async function waitingRefund() {
    const journal = memoryJournal();
    const { runtime } = refundAgent([pay(250)], { journal });
    const { waiting } = await runtime.run({ sessionId: 's', text: 'Refund' });
    const resumeWith = (meanwhile) => {
      const policy = { version: '2', decide: async () => (await meanwhile?.(), decision) };
      return refundAgent(() => 'Done.', { journal: unwatched(journal), policy });
    };
    return { runtime, journal, id: waiting[0].id, resumeWith };
  }

  test('a denial that was stored first still counts', async () => {
    const { runtime, id, resumeWith } = await waitingRefund();
    let denying;
    const next = resumeWith(() => (denying ??= runtime.deny(id, { by: 'manager' })));
    const { events } = await next.runtime.resume('s');
    expect(events.find(ofType('call_rejected'))?.reason).toBe('approval_denied');
    expect(next.ledger).toEqual([]);
  });

  test('whoever denies a moment too late is told so', async () => {
    const { journal, id, resumeWith } = await waitingRefund();
    const slow = {
      ...journal,
      send: async (...args) => (await resumeWith().runtime.resume('s'), journal.send(...args)),
    };
    const denying = refundAgent([], { journal: slow }).runtime.deny(id, { by: 'manager' });
    await expect(denying).rejects.toMatchObject({ code: 'request_conflict' });
  });
});

test('a holder that was taken over does not take the emptied inbox for tampering', async () => {
  const journal = memoryJournal();
  const frozen = faultyJournal(journal);
  const [asked, answer] = [deferred(), deferred()];
  let found;
  const flow = {
    async run(context) {
      asked.resolve();
      await answer.promise;
      found = await context.nextStep().catch((error) => error);
    },
  };
  const running = refundAgent([], { journal: frozen, flow }).runtime.run({
    sessionId: 's',
    text: 'Go',
  });
  await asked.promise;
  await frozen.expireClaims();

  await refundAgent([], { journal }).runtime.steer('s', { text: 'One' });
  const dying = faultyJournal(journal, ({ kind }) => kind === 'claim' && 'crash_before');
  await refundAgent([], { journal: dying }).runtime.steer('s', { text: 'Two' });
  answer.resolve();
  await running;
  expect(found.code).toBe('claim_lost');
});

test('a subagent is steered through its parent, since it has no next turn', async () => {
  const script = [call('delegate', { agent: 'clerk', task: 'Pay' }), pay(250)];
  const policy = [{ tool: 'delegate', decision: 'allow' }];
  const { runtime } = refundAgent(script, { agents: { clerk: {} }, policy });
  await runtime.run({ sessionId: 's', text: 'Go' });
  const [{ childSessionId }] = await runtime.receipts('s');
  await expect(runtime.steer(childSessionId, { text: 'Stop' })).rejects.toMatchObject({
    code: 'session_is_child',
  });
});

test('a denial that follows an intent whose reply is slow is not taken to have come first', async () => {
  const journal = memoryJournal();
  const office = refundAgent([pay(250)], { journal });
  const [{ id }] = (await office.runtime.run({ sessionId: 's', text: 'Refund' })).waiting;
  await office.runtime.approve(id, { by: 'lead' });

  const [looked, started, read] = [deferred(), deferred(), deferred()];
  const send = async (...args) => (looked.resolve(), await started.promise, journal.send(...args));
  const late = refundAgent([], { journal: { ...journal, send } }).runtime;
  const denied = late.deny(id, { by: 'manager' }).catch(({ code }) => code);
  await looked.promise;
  async function claim(...args) {
    const held = await journal.claim(...args);
    async function inbox() {
      const entries = await held.inbox();
      if (entries.length > 0) setTimeout(read.resolve, 50);
      return entries;
    }
    async function append(commit) {
      const stored = await held.append(commit);
      if (commit.records.some(({ body }) => body.includes('"call_started"'))) {
        started.resolve();
        await read.promise;
      }
      return stored;
    }
    return { ...held, inbox, append };
  }
  const { runtime, ledger } = refundAgent(['Done.'], { journal: { ...journal, claim } });
  await runtime.resume('s');

  expect([await denied, ledger]).toEqual(['request_conflict', [250]]);
  expect((await runtime.receipts('s'))[0].governance.deniedBy).toBeUndefined();
});
