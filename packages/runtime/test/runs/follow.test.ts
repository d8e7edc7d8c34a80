import { memoryJournal } from '@tollgate/runtime';
import { expect, test } from 'vitest';
import { call, calls, pay, refundAgent } from './fixtures.ts';

const REQUEST = { sessionId: 's', text: 'Refund' };

async function untilEnded(following) {
  const items = [];
  for await (const item of following) {
    items.push(item);
    if (item.event.type === 'run_ended') break;
  }
  return items;
}

const numbered = (events) => events.map((event, index) => ({ event, sequence: index + 1 }));

test('a run in this runtime gives each event once, with its deltas in place', async () => {
  const { runtime } = refundAgent([pay(20), 'All done.']);
  const following = untilEnded(runtime.follow('s'));
  const { events } = await runtime.run(REQUEST);
  const items = await following;
  expect(items.filter(({ sequence }) => sequence)).toEqual(numbered(events));
  const deltas = items.slice(
    items.findLastIndex(({ event }) => event.type === 'call_finished') + 1,
    -2,
  );
  expect(deltas.map(({ event }) => event.text).join('')).toBe('All done.');
});

test('a run in another runtime gives its events, from any sequence', async () => {
  const journal = memoryJournal();
  const following = untilEnded(refundAgent([], { journal }).runtime.follow('s', { after: 2 }));
  const { events } = await refundAgent([pay(20), 'Done.'], { journal }).runtime.run(REQUEST);
  expect(await following).toEqual(numbered(events).slice(2));
});

test('a follower that lags by thousands of events misses none', async () => {
  const { runtime } = refundAgent([calls(...Array(700).fill(call('lookup'))), 'Done.']);
  await runtime.submit(REQUEST);
  const follower = runtime.follow('s');
  const { value: first } = await follower.next();
  await runtime.advance('s');
  const stored = [first, ...(await untilEnded(follower))].filter(({ sequence }) => sequence);
  expect(stored).toEqual(numbered(await runtime.events('s')));
});

test.each(['abort', 'close'])('an idle follower ends on %s', async (how) => {
  const { runtime } = refundAgent([]);
  const stop = new AbortController();
  const following = untilEnded(runtime.follow('s', { signal: stop.signal }));
  await new Promise(setImmediate);
  await (how === 'abort' ? stop.abort() : runtime.close());
  expect(await following).toEqual([]);
});

test('an event that is appended without the key is refused', async () => {
  const { runtime, journal } = refundAgent(['Done.']);
  const { events } = await runtime.run(REQUEST);
  const following = untilEnded(runtime.follow('s', { after: events.length }));
  await new Promise(setImmediate);
  const last = (await journal.read('s')).records.at(-1);
  const records = [{ ...last, sequence: last.sequence + 1 }];
  await (await journal.claim('s')).append({ records, status: 'idle', time: 0, inboxRead: 0 });
  await expect(following).rejects.toMatchObject({ code: 'journal_invalid' });
});

test.each(['this runtime', 'another'])(
  'a follower ends, and is given nothing of a new session with that id, if %s deletes its session',
  async (who) => {
    const { runtime, journal } = refundAgent(() => 'Done.');
    const { events } = await runtime.run(REQUEST);
    const following = runtime.follow('s')[Symbol.asyncIterator]();
    for (const event of events) expect((await following.next()).value.event).toEqual(event);

    const deleter = who === 'another' ? refundAgent([], { journal }).runtime : runtime;
    await deleter.deleteSession('s');
    for (let turns = 0; turns < 2; turns++) await runtime.run(REQUEST);
    expect(await following.next()).toEqual({ done: true });
  },
);
