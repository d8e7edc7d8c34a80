import * as fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { rowsOf, useFolder } from './folder.ts';
import { filesWith, newFolder, openShop } from './shop.ts';

const [SESSIONS, PAGE] = [12, 4096];
const sound = join(newFolder(), 'journal.db');

beforeAll(async () => {
  const { runtime, call } = openShop(sound);
  for (let index = 0; index < SESSIONS; index++) {
    const name = `customer${index}x`;
    await call(name, { sessionId: name, attributes: { name } }, 500);
  }
  await runtime.checkpoint();
  await runtime.close();
});
beforeEach(() => void vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined));
afterAll(() => fs.rmSync(join(sound, '..'), { recursive: true }));

/** A copy in which one leaf of each of these tables is zeroed. */
function damaged(tables, place = 0) {
  const { folder, path, open } = useFolder();
  const bytes = fs.readFileSync(sound);
  for (const table of tables) {
    const leaves = `SELECT pageno FROM dbstat WHERE name = '${table}' AND pagetype = 'leaf' ORDER BY path`;
    const { pageno } = rowsOf(sound, leaves).at(place);
    bytes.fill(0, (pageno - 1) * PAGE, pageno * PAGE);
  }
  fs.writeFileSync(path, bytes);
  fs.copyFileSync(`${sound}.key`, `${path}.key`);
  return { folder, path, ...open() };
}

test.each([
  ['first', 0],
  ['last', -1],
])(
  'the sessions on a zeroed %s page of events are reported, and the rest work',
  async (_, place) => {
    const { runtime, call, paid } = damaged(['events'], place);
    const { items, damaged: reported } = await runtime.requests();
    const ids = reported.map(({ sessionId }) => sessionId).sort();
    expect([ids.length > 0, items.length + ids.length]).toEqual([true, SESSIONS]);
    expect(items.length).toBeGreaterThan(SESSIONS / 2);
    expect(reported[0].message).toMatch(/^Session customer.*Other sessions may be whole/);

    await call('new', { sessionId: 'new' });
    expect(paid).toEqual(['new']);
    expect(await runtime.sessions()).toHaveLength(SESSIONS + 1);
    expect((await runtime.calls()).items[0]).toMatchObject({ sessionId: 'new', status: 'success' });
    await runtime.approve(items[0].id, { by: 'lead' });
    const due = [];
    for await (const sessionId of runtime.due()) due.push(sessionId);
    expect(due).toEqual([items[0].sessionId]);
    const { problems } = await runtime.verifyAll();
    expect(problems.map(({ sessionId }) => sessionId).sort()).toEqual(ids);

    const { kept } = await runtime.erase({ sessionId: ids[0] });
    expect(kept).toMatchObject([{ message: expect.stringMatching(/to erase it, first restore/) }]);
  },
);

test.each([
  'index_entries',
  'sqlite_autoindex_index_entries_1',
  'index_terms_data',
  'index_terms_idx',
  'index_terms_config',
  'index_marks',
  'claims',
  'sqlite_autoindex_claims_1',
])('a zeroed page of %s stops nothing, and hides nothing from an erasure', async (table) => {
  const { runtime, call, paid, folder, path } = damaged([table]);
  await call('new');
  expect(paid).toEqual(['new']);
  expect((await runtime.requests()).items).toHaveLength(SESSIONS);
  await runtime.updateIndex({ rebuild: true });
  expect(await runtime.sessions()).toHaveLength(SESSIONS + 1);

  const name = `customer${SESSIONS - 1}x`;
  expect(await runtime.erase({ attributes: { name } })).toEqual({ sessionIds: [name], kept: [] });
  expect(filesWith(folder, name)).toEqual([]);
  expect(rowsOf(path, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  expect((await runtime.verifyAll()).problems).toEqual([]);
});

test('an erasure fails if other damage keeps it from reaching the old index', async () => {
  const { runtime } = damaged(['index_entries', 'events']);
  await runtime.updateIndex({ rebuild: true });
  await expect(runtime.erase({ sessionId: `customer${SESSIONS - 1}x` })).rejects.toMatchObject({
    code: 'journal_corrupt',
    message: expect.stringContaining('may keep copies'),
  });
});
