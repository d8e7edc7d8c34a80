import { describe, expect, test } from 'vitest';
import { deferred, lastLines, never, ofType, pay, refundAgent } from './fixtures.ts';

const go = { sessionId: 's', text: 'Refund order 7' };
const correction = { text: 'Pay 25 instead' };

async function dueIn(runtime) {
  const due = [];
  for await (const sessionId of runtime.due()) due.push(sessionId);
  return due;
}

describe('a correction that has not been read', () => {
  async function whileModelAnswers(stop) {
    const asked = deferred();
    const agent = refundAgent([() => (asked.resolve(), never()), pay(25), 'Done.']);
    const abort = new AbortController();
    const running = agent.runtime.run({ ...go, abortSignal: abort.signal });
    await asked.promise;
    await agent.runtime.steer('s', correction);
    await stop(agent.runtime, abort);
    await running;
    return agent;
  }

  async function after(first) {
    const agent = refundAgent([first, pay(25), 'Done.']);
    await agent.runtime.run(go);
    await agent.runtime.steer('s', correction);
    await agent.runtime.cancel('s');
    return agent;
  }

  test.each([
    ['a cancel of a run', () => whileModelAnswers((runtime) => runtime.cancel('s'))],
    ['an abort', () => whileModelAnswers((_, abort) => abort.abort())],
    ['a cancel of a waiting turn', () => after(pay(250))],
    ['a cancel just after its turn ended', () => after('Which order?')],
  ])('runs nothing after %s, until the next message', async (_, stopped) => {
    const { runtime, model, ledger } = await stopped();
    expect(await dueIn(runtime)).toEqual([]);
    await runtime.advance('s');
    await runtime.resume('s');
    expect([model.requests.length, ledger]).toEqual([1, []]);
    expect((await runtime.events('s')).find(ofType('steering_received'))).toMatchObject(correction);

    await runtime.steer('s', { text: 'Go on' });
    await runtime.advance('s');
    expect(lastLines(model)).toEqual(
      expect.arrayContaining(['user: Pay 25 instead', 'user: Go on', 'tool: paid 25']),
    );
  });
});

describe('a cancel that names its invocation', () => {
  test('leaves the next one alone', async () => {
    const { runtime, ledger } = refundAgent(['Hello.', pay(20), 'Done.']);
    const { invocationId } = await runtime.run(go);
    await runtime.submit(go);
    await runtime.cancel('s', { invocationId });
    await runtime.advance('s');
    expect([(await runtime.status('s')).status, ledger]).toEqual(['completed', [20]]);
  });

  test.each(['before', 'after'])('ends it, sent %s it is stored', async (when) => {
    const { runtime } = refundAgent([]);
    const steps = [
      () => runtime.cancel('s', { invocationId: 'i' }),
      () => runtime.submit({ ...go, invocationId: 'i' }),
    ];
    for (const step of when === 'before' ? steps : steps.reverse()) await step();
    await runtime.advance('s');
    expect((await runtime.status('s', 'i')).failure.class).toBe('cancelled');
  });
});

test('a cancel ends a run that is still in its preflight', async () => {
  const checked = deferred();
  const { runtime, model } = refundAgent([pay(20)], { preflight: () => checked.promise });
  const running = runtime.run(go);
  await runtime.cancel('s');
  checked.resolve();
  expect([(await running).failure?.class, model.requests]).toEqual(['cancelled', []]);
});

test('a cancel holds a correction back, though the run that it met never begins', async () => {
  const checked = deferred();
  const { runtime, journal, ledger } = refundAgent(['Which order?', pay(25), 'Done.']);
  await runtime.run(go);
  await runtime.steer('s', correction);
  const preflight = () => checked.promise.then(() => Promise.reject(new Error('No credit')));
  const other = refundAgent([], { journal, preflight }).runtime;
  const running = other.run(go);
  await other.cancel('s');
  checked.resolve();
  expect((await running).failure.class).toBe('preflight');
  await runtime.advance('s');
  expect(ledger).toEqual([]);
});
