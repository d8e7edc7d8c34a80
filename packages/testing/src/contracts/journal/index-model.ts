import assert from 'node:assert/strict';
import type { IndexEntry, IndexPosition, IndexQuery, Journal } from '@tollgate/ports';
import { MAX_INDEXED_TIME } from '@tollgate/ports/internal';
import { SessionId } from '@tollgate/types';
import type { ContractCase } from '../contract.ts';
import { markOf } from './derived.ts';
import { Dice, SEED } from './dice.ts';
import { seed } from './samples.ts';

const STEPS = 120;
/** These sort one way by UTF-8, another by UTF-16, and a third in most locales. */
const SESSIONS = ['a', 'B', 'a-b', '\uff5e', '😀'].map((id) => SessionId.parse(id));
const KEYS = ['c1', 'c10', 'c2', 's'];
const TIMES = [0, 1000, 1000, 1000, 1001, 1_900_000_000_000, MAX_INDEXED_TIME];
/** A store's own search must take none of these for an operator, a stop word, a stem or a number. */
const TERMS = ['and', 'or', 'not', 'near', 'run', 'running', '7', '007', '1e3', 'f'.repeat(64)];

type Stored = IndexEntry & IndexPosition;

const bytesOf = ({ time, sessionId, key }: IndexPosition): Buffer =>
  Buffer.from(`${String(time).padStart(15, '0')} ${sessionId} ${key}`);

function matching(
  model: readonly Stored[],
  { terms, since = 0, until = Infinity }: IndexQuery,
): Stored[] {
  return model
    .filter(({ time }) => time >= since && time < until)
    .filter((one) => terms.every((group) => group.some((term) => one.terms.includes(term))))
    .sort((left, right) => Buffer.compare(bytesOf(left), bytesOf(right)));
}

async function checkPages(
  { index }: Journal,
  query: IndexQuery,
  found: Stored[],
  limit: number,
): Promise<void> {
  assert.equal(await index.count(query), found.length);
  for (const order of ['oldest', 'newest'] as const) {
    const bodies: string[] = [];
    let after: IndexPosition | undefined;
    do {
      const page = await index.find({ ...query, order, after, limit });
      assert.ok(page.length <= limit && bodies.length <= found.length, 'the pages do not end');
      bodies.push(...page.map(({ body }) => body));
      after = page[limit - 1];
    } while (after);
    const expected = found.map(({ body }) => body);
    assert.deepEqual(bodies, order === 'oldest' ? expected : expected.reverse());
  }
}

/** Random updates and queries, against the port at its plainest: a list of all entries. */
export const indexModelCase: ContractCase<Journal> = {
  name: `finds, counts and pages entries as a plain list would (seed ${SEED})`,
  async run(journal) {
    const dice = new Dice();
    const pick = dice.pick.bind(dice);
    const some = <Item>(items: readonly Item[]): Item[] => items.filter(() => dice.below(3) === 0);
    let model: Stored[] = [];
    for (const sessionId of SESSIONS) await seed(journal, sessionId);
    for (let step = 0; step < STEPS; step++) {
      const sessionId = pick(SESSIONS);
      const remove = pick([[], [], [], some(KEYS), 'all'] as const);
      const put = some(KEYS).map((key) => ({
        key,
        time: pick([
          model.find((one) => one.sessionId === sessionId && one.key === key)?.time ?? 1000,
          pick(TIMES),
        ]),
        terms: ['all', ...some(TERMS)],
        body: `${step} ${key}`,
      }));
      await journal.index.mark([sessionId]);
      await journal.index.write([{ mark: await markOf(journal, sessionId), remove, put }]);
      const gone: readonly string[] = [
        ...(remove === 'all' ? KEYS : remove),
        ...put.map(({ key }) => key),
      ];
      model = model.filter((one) => one.sessionId !== sessionId || !gone.includes(one.key));
      model.push(...put.map((one) => ({ ...one, sessionId })));

      const terms = pick([[['all']], [[pick(TERMS)]], [[pick(TERMS), pick(TERMS)], [pick(TERMS)]]]);
      const [since, until] = [
        pick([undefined, -5, 1000, 1000.5]),
        pick([undefined, undefined, 0, 1001]),
      ];
      const query = { terms, since, until };
      await checkPages(journal, query, matching(model, query), pick([1, 2, 5, 100]));
    }
  },
};
