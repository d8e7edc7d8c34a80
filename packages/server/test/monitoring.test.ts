import { readFileSync } from 'node:fs';
import { memoryJournal, PortFailure } from '@tollgate/runtime';
import { expect, it, vi } from 'vitest';
import { call, failing, REFUND, service, until } from './service.ts';

const SAID = 'my card is 4242';
const MINUTE_MS = 60_000;

/** Tollgate's own series, without their prefix. */
async function scrape(client) {
  const lines = (await client.get('/metrics')).matchAll(/^tollgate_(\S+) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, series, value]) => [series, Number(value)]));
}

async function clocked(script, { runtime, ...options } = {}) {
  const clock = { aheadMs: 0 };
  const now = () => Date.now() + clock.aheadMs;
  const opened = await service(script, { runtime: { now, ...runtime }, ...options });
  const troubles = () => opened.logs.map((line) => JSON.parse(line)).filter(({ type }) => type);
  return { ...opened, clock, troubles };
}

it('logs and counts each retry and the last failure, with none of their text', async () => {
  const down = () => {
    const failure = { kind: 'unavailable', code: 'provider_error', commit: 'not_committed' };
    throw new PortFailure({ ...failure, message: `No answer to ${SAID}`, retryable: true });
  };
  const { lead, runtime, clock, troubles, logs } = await clocked(down);
  await lead.post('/v1/executions', { text: SAID });
  await until(() => expect(troubles()).toHaveLength(1));
  const failure = 'provider_error';
  const [{ sessionId }] = troubles();
  expect(await scrape(lead)).toMatchObject({
    [`run_retries_total{failure="${failure}"}`]: 1,
    recently_failed_sessions: 0,
  });

  clock.aheadMs = 11 * MINUTE_MS;
  await until(() => runtime.advance(sessionId).then(() => expect(troubles()).toHaveLength(2)));
  expect(troubles()).toMatchObject([
    { type: 'run_retrying', level: 40, failure, retryAt: expect.any(Number) },
    { type: 'run_failed', level: 50, failure, sessionId },
  ]);
  expect(await scrape(lead)).toMatchObject({
    [`run_failures_total{failure="${failure}"}`]: 1,
    recently_failed_sessions: 1,
  });
  expect(logs.join() + (await lead.get('/metrics'))).not.toContain(SAID);
  clock.aheadMs += 60 * MINUTE_MS;
  expect(await scrape(lead)).toMatchObject({ recently_failed_sessions: 0 });
});

it('makes few series of the classes of errors, and none of a text', async () => {
  const classes = [SAID, ...Array.from({ length: 60 }, (_, index) => `class_${index}`)];
  const flow = { run: () => Promise.reject(Object.assign(new Error(), { name: classes.shift() })) };
  const { lead, runtime, logs } = await service([], { runtime: { flow } });
  while (classes.length > 0) await runtime.run({ text: 'Go' });
  const series = Object.entries(await scrape(lead)).filter(([name]) => name.startsWith('run_fail'));
  expect(series).toHaveLength(50);
  expect(series).toContainEqual(['run_failures_total{failure="other"}', 12]);
  expect(logs.join()).not.toContain(SAID);
});

it('gives open requests, the age of the oldest, and unknown outcomes', async () => {
  const runtime = {
    tools: [failing({ timeoutMs: 10, execute: () => new Promise(() => {}) })],
    policy: [{ tool: 'pay', decision: 'allow' }],
  };
  const { lead, clock, troubles } = await clocked([REFUND, call('pay', {}), 'Unsure.'], {
    runtime,
  });
  expect(await scrape(lead)).toMatchObject({ oldest_request_age_seconds: 0, store_writable: 1 });
  await lead.run('waiting');
  clock.aheadMs = 60 * MINUTE_MS;
  await lead.run('completed');

  const figures = await scrape(lead);
  expect(figures).toMatchObject({
    'open_requests{kind="approval"}': 1,
    'open_requests{kind="question"}': 0,
    'open_requests{kind="unknown_outcome"}': 1,
    'stuck_sessions{reason="unattended"}': 0,
    unknown_outcomes_total: 1,
  });
  expect(Math.floor(figures.oldest_request_age_seconds / 3600)).toBe(1);
  expect(troubles()).toMatchObject([{ type: 'outcome_unknown', tool: 'pay' }]);
});

it('answers a scrape while the store hangs', async () => {
  const journal = memoryJournal();
  const { lead } = await service([], { runtime: { journal } });
  expect(await scrape(lead)).toHaveProperty('index_backlog_sessions', 0);
  const find = vi.spyOn(journal.index, 'find').mockReturnValue(new Promise(() => {}));
  for (const figures of await Promise.all([scrape(lead), scrape(lead)])) {
    expect(figures).toMatchObject({ store_readable: 0, open_streams: 0 });
    expect(Object.keys(figures).join()).not.toMatch(/backlog|open_requests/);
  }
  expect(find).toHaveBeenCalledOnce();
});

it('has the metrics that the manual names, and no others', async () => {
  const namesIn = (text) => [...new Set(text.match(/tollgate_[a-z_]+/g))].sort();
  const manual = readFileSync(new URL('../../../docs/monitoring.md', import.meta.url), 'utf8');
  const { lead } = await service([]);
  const types = (await lead.get('/metrics')).match(/^# TYPE .*/gm).join();
  expect(namesIn(manual)).toEqual(namesIn(types));
});
