import { expect, test } from 'vitest';
import { query } from '../../src/index.ts';
import { commit, entry, newName, open, url } from '../journals.ts';
import { pauseWrites, waitersAre } from './locks.ts';

const line = (key, time = 1, terms = ['all']) => ({ key, time, terms, body: key });
const markOf = async ({ index }, id) => (await index.marks({ among: [id], limit: 1 }))[0];
const putting = async (journal, id, put) => [{ mark: await markOf(journal, id), remove: [], put }];
const appendOf = (revision, leaves) => ({ revision, leaves, nodes: [], checkpoint: '', edge: [] });

async function claimed(journal, id) {
  const claim = await journal.claim(id);
  await claim.append(commit(1));
  return claim;
}

test('pages are right where matches are dense, sparse, far away or all of one moment', async () => {
  const journal = await open();
  await claimed(journal, 'one');
  const start = 1_800_000_000_000;
  const timeOf = (place) => {
    if (place < 1500) return start;
    return place < 4000 ? start + place * 60_000 : start + place ** 3;
  };
  const termsOf = (place) => [
    ...['all', `of${place % 97}`],
    ...(place < 1500 ? ['moment'] : []),
    ...(place >= 1500 && place < 4000 ? ['middle'] : []),
  ];
  const all = Array.from({ length: 5000 }, (_, place) =>
    line(String(place).padStart(4, '0'), timeOf(place), termsOf(place)),
  );
  await journal.index.write(await putting(journal, 'one', all));

  for (const term of ['all', 'of5', 'moment', 'middle', 'absent'])
    for (const order of ['oldest', 'newest']) {
      const found = [];
      for (let isOver = false; !isOver;) {
        const after = found.at(-1);
        const page = await journal.index.find({ terms: [[term]], order, after, limit: 333 });
        found.push(...page);
        isOver = page.length < 333;
      }
      const expected = all.filter(({ terms }) => terms.includes(term)).map(({ key }) => key);
      if (order === 'newest') expected.reverse();
      expect(found.map(({ key }) => key).join(), `${term}, ${order}`).toBe(expected.join());
    }
});

test('an entry may have more terms than a tsvector holds', async () => {
  const journal = await open();
  await claimed(journal, 'one');
  const terms = Array.from(
    { length: 100_000 },
    (_, place) => `sw${String(place).padStart(12, 'a')}`,
  );
  await journal.index.write(await putting(journal, 'one', [line('s', 1, terms)]));
  expect(await journal.index.count({ terms: [[terms[0]], [terms.at(-1)]] })).toBe(1);
  expect((await journal.index.get('one', 's')).terms.join()).toBe(terms.join());
});

test('a write of the index holds up no commit of its session, and loses no mark', async () => {
  const schema = newName();
  const journal = await open(schema);
  const claim = await claimed(journal, 'one');
  const resume = await pauseWrites(`${schema}.index_entries`);
  const writing = journal.index.write(await putting(journal, 'one', [line('s')]), appendOf(0, []));
  await waitersAre(1);
  expect(await claim.append(commit(2))).toBe(true);
  expect(await journal.send('one', entry(1))).toBe(true);
  const stale = await putting(journal, 'one', [line('stale')]);
  await resume();
  expect(await writing).toBe(true);
  expect(await markOf(journal, 'one')).toMatchObject({ changes: 2 });
  expect(await journal.index.write(stale)).toBe(false);
});

test.each(['the index', 'the deletion'])(
  'a deletion that races a write of the index leaves nothing, if %s is first',
  async (first) => {
    const schema = newName();
    const [holder, indexer] = [await open(schema), await open(schema)];
    const [claim, other] = [await claimed(holder, 'one'), await claimed(holder, 'other')];
    const updates = await putting(indexer, 'one', [line('s')]);
    const leaves = [{ body: 'call', sessionId: 'one', callId: 'c1' }];
    const steps = [() => indexer.index.write(updates, appendOf(0, leaves)), claim.deleteSession];
    if (first === 'the deletion') steps.reverse();

    const resume = await pauseWrites(`${schema}.index_entries`);
    const racing = [];
    for (const step of steps) await waitersAre(racing.push(step()));
    expect(await other.append(commit(2))).toBe(true);
    await resume();
    expect(await Promise.all(racing)).toEqual([true, first === 'the index']);
    expect(await indexer.index.count({ terms: [['all']] })).toBe(0);
    expect(await indexer.log.about('one')).toEqual([]);
    expect(await markOf(indexer, 'one')).toBe(undefined);
  },
);

test('the fewest connections are enough for the index too', async () => {
  const name = newName();
  const journal = await open(name, { url: `${url}?application_name=${name}`, maxConnections: 4 });
  await claimed(journal, 'one');
  const updates = await putting(journal, 'one', [line('s')]);
  await Promise.all([journal.index.write(updates), journal.read('one'), journal.log.head()]);
  expect(await journal.index.count({ terms: [['all']] })).toBe(1);
  const own = 'SELECT FROM pg_stat_activity WHERE application_name = $1';
  await expect.poll(() => query(url, own, [name])).toHaveLength(4);
});
