import assert from 'node:assert/strict';
import type { Journal } from '@tollgate/ports';
import { SessionId } from '@tollgate/types';
import { assertFails } from '../contract.ts';
import type { ContractCase } from '../contract.ts';
import { callKey, commit, EMPTY, ONE, OTHER, seed } from './samples.ts';

export const callKeyCases: readonly ContractCase<Journal>[] = [
  {
    name: 'binds a key to the first session that asks, which needs no record',
    async run(journal) {
      assert.equal(await journal.bindKey(callKey(1), ONE), ONE);
      assert.equal(await journal.bindKey(callKey(1), ONE), ONE);
      assert.equal(await journal.bindKey(callKey(1), OTHER), ONE);
      assert.equal(await journal.bindKey(callKey(2), OTHER), OTHER);
      assert.deepEqual(await journal.read(ONE), EMPTY);
      assert.deepEqual(await journal.list({ limit: 10 }), []);
    },
  },
  {
    name: 'gives racing binders of a key the same session',
    async run(journal) {
      const ids = Array.from({ length: 8 }, (_, index) => SessionId.parse(`racer-${index}`));
      const answers = await Promise.all(ids.map((id) => journal.bindKey(callKey(1), id)));
      assert.equal(new Set(answers).size, 1);
      assert.ok(ids.some((id) => id === answers[0]));
    },
  },
  {
    name: 'keeps a key whose claim ended before any record was written',
    async run(journal) {
      const [released, abandoned] = [await journal.claim(ONE), await journal.claim(OTHER)];
      await journal.bindKey(callKey(1), ONE);
      await journal.bindKey(callKey(2), OTHER);
      assert.equal(await released.append(commit([], { release: true })), true);
      await abandoned.abandon();
      assert.equal(await journal.bindKey(callKey(1), OTHER), ONE);
      assert.equal(await journal.bindKey(callKey(2), ONE), OTHER);

      await (await journal.claim(ONE)).deleteSession();
      assert.equal(await journal.bindKey(callKey(1), OTHER), undefined);
    },
  },
  {
    name: "spends a deleted session's keys for good, and no others",
    async run(journal) {
      await journal.bindKey(callKey(1), ONE);
      await journal.bindKey(callKey(2), ONE);
      await journal.bindKey(callKey(3), OTHER);
      await journal.bindKey(callKey(3), ONE);
      await seed(journal, ONE);
      await (await journal.claim(ONE)).deleteSession();
      assert.equal(await journal.bindKey(callKey(1), OTHER), undefined);
      assert.equal(await journal.bindKey(callKey(3), ONE), OTHER);

      await seed(journal, ONE);
      assert.equal(await journal.bindKey(callKey(4), ONE), ONE);
      assert.equal(await journal.bindKey(callKey(2), ONE), undefined);
    },
  },
  {
    name: 'spends no key when a deletion is refused',
    async run(journal) {
      const stale = await journal.claim(ONE);
      await journal.bindKey(callKey(1), ONE);
      await stale.abandon();
      await assertFails(stale.deleteSession(), { code: 'claim_lost' });
      assert.equal(await journal.bindKey(callKey(1), OTHER), ONE);
    },
  },
];
