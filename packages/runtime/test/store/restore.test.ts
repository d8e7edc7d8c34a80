import * as fs from 'node:fs';
import { join } from 'node:path';
import { backUpJournal, restoreJournal } from '@tollgate/adapter-sqlite';
import { revokeSigningKey, rotateSigningKey } from '@tollgate/adapter-sqlite';
import { expect, test } from 'vitest';
import { useFolder } from './folder.ts';
import { filesWith } from './shop.ts';

const ORDERS = Array.from({ length: 60 }, (_, index) => `forgotten-${index}`);
const originOf = (checkpoint) => checkpoint.split('\n')[0];

/** Every other one has a key. */
const refundAll = ({ call }) =>
  Promise.all(
    ORDERS.map((order, index) => call(order, index % 2 ? { idempotencyKey: order } : {})),
  );

test.each(['restored under a running runtime', 'copied into place by hand'])(
  'none of 60 refunds runs again unasked once a backup is %s',
  async (way) => {
    const { folder, path, open } = useFolder();
    const backup = join(useFolder().folder, 'backup.db');
    const before = open();
    await before.call('kept', { sessionId: 'kept' });
    const early = await before.runtime.checkpoint();
    await backUpJournal(path, backup);
    await refundAll(before);
    const late = await before.runtime.checkpoint();
    expect(before.paid.splice(0)).toHaveLength(61);

    const isByHand = way.includes('by hand');
    if (isByHand) {
      await before.runtime.close();
      for (const ending of ['', '-wal', '-shm']) fs.rmSync(path + ending, { force: true });
      fs.copyFileSync(backup, path);
    } else await restoreJournal(path, backup);
    expect(filesWith(folder, 'forgotten')).toEqual([]);

    const after = isByHand ? open() : before;
    const { runtime, paid } = after;
    expect((await runtime.sessions()).map(({ sessionId }) => sessionId)).toEqual(['kept']);
    const replies = await refundAll(after);
    expect([paid, replies.map(({ status }) => status)]).toEqual([[], ORDERS.map(() => 'waiting')]);
    expect(originOf(await runtime.checkpoint())).not.toBe(originOf(early));
    expect((await runtime.verifyAll({ checkpoint: early })).problems).toEqual([]);

    await runtime.liftHold({ by: 'operator' });
    expect(await runtime.holdIfLost(late)).toBeUndefined();
    await after.call('new');
    expect(paid).toEqual(['new']);
  },
);

test('a restore never undoes a revocation', async () => {
  const { path, open } = useFolder();
  const { folder } = useFolder();
  const { runtime, journal, call } = open();
  const { keyId } = journal.signer;
  const backUp = async (name) => {
    await call(name, { sessionId: name });
    await runtime.checkpoint();
    await backUpJournal(path, join(folder, name));
  };
  await backUp('early');
  await backUp('last');
  const rotated = rotateSigningKey(path);
  const { pem } = await runtime.revokeKey({ keyId });
  revokeSigningKey(path, pem);
  await backUp('later');

  await expect(restoreJournal(path, join(folder, 'early'))).rejects.toMatchObject({
    code: 'backup_invalid',
    message: expect.stringContaining(`before the key ${keyId} was revoked`),
  });
  expect(await runtime.latestHold()).toBeUndefined();
  for (const [name, sessions] of [
    ['later', 3],
    ['last', 2],
  ]) {
    await restoreJournal(path, join(folder, name));
    expect(await runtime.verifyAll()).toMatchObject({ problems: [], sessions });
    expect(await runtime.publicKeys()).toContain(pem);
    expect(journal.signer.keyId).toBe(rotated.keyId);
  }
});
