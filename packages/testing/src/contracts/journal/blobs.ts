import assert from 'node:assert/strict';
import type { Journal } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';
import type { ContractCase } from '../contract.ts';
import { EMPTY, entry, ONE, OTHER, record, seed } from './samples.ts';

async function hex(journal: Journal, id: SessionId, key: string): Promise<string | undefined> {
  const bytes = await journal.blobs.get(id, key);
  return bytes && Buffer.from(bytes).toString('hex');
}

export const blobCases: readonly ContractCase<Journal>[] = [
  {
    name: 'keeps any bytes under their session and key, outside the journal',
    async run(journal) {
      const large = Uint8Array.from({ length: 1_000_000 }, (_, index) => index % 256);
      const samples = { empty: new Uint8Array(), large, 'part/😀': large.subarray(254, 258) };
      for (const [key, bytes] of Object.entries(samples)) await journal.blobs.put(ONE, key, bytes);
      for (const [key, bytes] of Object.entries(samples)) {
        assert.equal(await hex(journal, ONE, key), Buffer.from(bytes).toString('hex'));
      }
      assert.equal(await hex(journal, ONE, 'missing'), undefined);
      assert.equal(await hex(journal, OTHER, 'large'), undefined);
      assert.deepEqual(await journal.read(ONE), EMPTY);
    },
  },
  {
    name: 'keeps its own copy of the last bytes put under a key',
    async run(journal) {
      await journal.blobs.put(ONE, 'key', Uint8Array.of(9, 9, 9));
      const bytes = Buffer.of(1, 2);
      await journal.blobs.put(ONE, 'key', bytes);
      bytes.fill(0);
      assert.equal(await hex(journal, ONE, 'key'), '0102');
    },
  },
  {
    name: "retains the named blobs of one session, and removes that session's others",
    async run(journal) {
      await journal.blobs.retain(ONE, ['missing']);
      const kept = 'kept, "😀"';
      await journal.blobs.put(ONE, kept, Uint8Array.of(1));
      await journal.blobs.put(ONE, 'kept', Uint8Array.of(2));
      await journal.blobs.put(OTHER, 'kept', Uint8Array.of(3));
      await journal.blobs.retain(ONE, [kept, 'missing']);
      assert.equal(await hex(journal, ONE, kept), '01');
      assert.equal(await hex(journal, ONE, 'kept'), undefined);
      await journal.blobs.retain(ONE, []);
      assert.equal(await hex(journal, ONE, kept), undefined);
      assert.equal(await hex(journal, OTHER, 'kept'), '03');
    },
  },
  {
    name: "clears all of one session's blobs and nothing else",
    async run(journal) {
      await journal.blobs.clear(ONE);
      await seed(journal, ONE);
      await journal.send(ONE, entry(1));
      await journal.blobs.put(ONE, 'first', Uint8Array.of(1));
      await journal.blobs.put(ONE, 'second', Uint8Array.of(2));
      await journal.blobs.put(OTHER, 'first', Uint8Array.of(3));
      await journal.blobs.clear(ONE);
      assert.equal(await hex(journal, ONE, 'first'), undefined);
      assert.equal(await hex(journal, ONE, 'second'), undefined);
      assert.equal(await hex(journal, OTHER, 'first'), '03');
      assert.deepEqual(await journal.read(ONE), { records: [record(1)], inbox: [entry(1)] });
    },
  },
];
