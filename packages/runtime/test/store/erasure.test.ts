import { execFileSync, fork } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { compile } from '@tollgate/presets/programs';
import { verifyProof } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, onTestFinished, test } from 'vitest';
import { rowsOf, useFolder } from './folder.ts';
import { openShop } from './shop.ts';

const CHILD = await compile(new URL('busy-child.ts', import.meta.url));
const MARKER = 'ZanzibarQuux';
const [SESSIONS, EVERY] = [120, 3];

/** In another process, since reading the files here would drop this one's locks. */
const grep = (folder, text) =>
  execFileSync('sh', ['-c', 'grep -rlia -- "$0" "$1" || [ $? = 1 ]', text, folder], {
    encoding: 'utf8',
  });

test('an erased customer is in no byte of the folder, while another process goes on', async () => {
  const { folder, path } = useFolder();
  const refund = { calls: [{ name: 'refund', args: { order: MARKER, amount: 5 } }] };
  const model = scriptedModel([refund, `Done, ${MARKER}.`]);
  const { runtime, call } = openShop(path, { model });
  onTestFinished(() => runtime.close());
  const attributes = { customer: MARKER };
  await (await runtime.subscribe({ deliver() {} })).close();
  await runtime.run({ sessionId: MARKER, text: `I am ${MARKER}.`, attributes });
  for (let round = 0; round < 2; round++) {
    const calls = Array.from({ length: SESSIONS }, (_, index) => {
      const name = index % EVERY === 0 ? MARKER : 'Other';
      const order = `${name.toLowerCase()} `.repeat(1 + ((index * 7 + round) % 40));
      const sessionId = `${(index * 37) % SESSIONS}-${name}`;
      return call(order, { sessionId, attributes: { customer: name } });
    });
    await Promise.all(calls);
    await runtime.updateIndex();
  }
  const checkpoint = await runtime.checkpoint();
  const proof = await runtime.prove(MARKER, (await runtime.receipts(MARKER))[0].id);
  const term = hash('sha256', MARKER.toLowerCase()).slice(0, 12);
  // FTS5 stores a term without the start that it shares with the one before it.
  const blocks = `SELECT id FROM index_terms_data WHERE instr(block, CAST('${term.slice(4)}' AS BLOB))`;
  expect(rowsOf(path, blocks)).not.toEqual([]);
  expect(rowsOf(path, `SELECT 1 FROM outbox WHERE instr(body, '${MARKER}')`)).not.toEqual([]);
  expect(grep(folder, MARKER)).not.toBe('');

  const child = fork(CHILD, [path], { execArgv: [] });
  const exited = once(child, 'exit');
  onTestFinished(() => child.kill('SIGKILL') && exited);
  await once(child, 'message');
  const { sessionIds, kept } = await runtime.erase({ attributes });
  expect([sessionIds.length, kept]).toEqual([SESSIONS / EVERY + 1, []]);
  expect([grep(folder, MARKER), grep(folder, term.slice(4))]).toEqual(['', '']);
  expect(rowsOf(path, blocks)).toEqual([]);

  // A call that had failed meanwhile would have ended it.
  await Promise.race([once(child, 'message'), exited]);
  child.kill('SIGKILL');
  expect(await exited).toEqual([null, 'SIGKILL']);
  expect(await runtime.verifyAll({ checkpoint })).toMatchObject({
    problems: [],
    erased: sessionIds.length,
  });
  const publicKeys = await runtime.publicKeys();
  expect(await verifyProof(proof, { publicKeys })).toMatchObject({ ok: true });
  expect(rowsOf(path, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
});
