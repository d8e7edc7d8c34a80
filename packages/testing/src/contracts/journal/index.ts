import assert from 'node:assert/strict';
import type { Journal } from '@tollgate/ports';
import { ed25519Verifier } from '@tollgate/ports/internal';
import { assertFails } from '../contract.ts';
import type { ContractCase } from '../contract.ts';
import { blobCases } from './blobs.ts';
import { callKeyCases } from './call-keys.ts';
import { claimCases } from './claims.ts';
import { derivedCases } from './derived.ts';
import { inboxCases } from './inbox.ts';
import { indexModelCase } from './index-model.ts';
import { listingCases } from './listing.ts';
import { outboxCases } from './outbox.ts';
import { recordCases } from './records.ts';
import { callKey, commit, entry, ONE, OTHER } from './samples.ts';
import { totalsModelCase } from './totals-model.ts';
import { totalCases } from './totals.ts';

/**
 * What every `Journal` must do, for any test runner. Open a fresh journal for each case, and close
 * it afterwards.
 */
export const journalContract: readonly ContractCase<Journal>[] = [
  ...recordCases,
  ...claimCases,
  ...inboxCases,
  ...listingCases,
  ...blobCases,
  ...callKeyCases,
  ...totalCases,
  totalsModelCase,
  ...derivedCases,
  indexModelCase,
  ...outboxCases,
  {
    name: 'has a signer whose signatures verify against its own public keys',
    async run({ signer }) {
      const signature = await signer.sign('head 😀');
      const verify = ed25519Verifier(await signer.publicKeys());
      assert.equal(verify('head 😀', signer.keyId, signature), 'valid');
      assert.equal(verify('another head', signer.keyId, signature), 'invalid');
    },
  },
  {
    name: 'finishes pending writes when it closes',
    async run(journal) {
      const claim = await journal.claim(ONE);
      const pending = Promise.all([claim.append(commit([1])), journal.send(OTHER, entry(1))]);
      await journal.close();
      assert.deepEqual(await pending, [true, true]);
    },
  },
  {
    name: 'refuses all work once closed, except to close or abandon again',
    async run(journal) {
      const claim = await journal.claim(ONE);
      await journal.close();
      const closed = { code: 'journal_closed' };
      await assertFails(journal.read(ONE), closed);
      await assertFails(journal.claim(OTHER), closed);
      await assertFails(journal.send(ONE, entry(1)), closed);
      await assertFails(journal.bindKey(callKey(1), ONE), closed);
      await assertFails(journal.list({ limit: 1 }), closed);
      await assertFails(journal.isGone(claim.holder), closed);
      await assertFails(journal.blobs.put(ONE, 'key', Uint8Array.of(1)), closed);
      await assertFails(journal.blobs.get(ONE, 'key'), closed);
      await assertFails(journal.blobs.clear(ONE), closed);
      await assertFails(journal.totals.secret(), closed);
      await assertFails(journal.totals.sums([{ totalId: callKey(1), since: 0 }]), closed);
      await assertFails(journal.totals.list({ tenant: '', rule: '', since: 0, limit: 1 }), closed);
      await assertFails(journal.index.countMarks(), closed);
      await assertFails(journal.index.write([]), closed);
      await assertFails(journal.log.head(), closed);
      await assertFails(journal.outbox.subscriptions(), closed);
      await assertFails(journal.scrub(), closed);
      await assertFails(claim.inbox(), closed);
      // The claim has ended as well, so either reason is true.
      const ended = { code: /^(journal_closed|claim_lost)$/ };
      await assert.rejects(claim.append(commit([1])), ended);
      await assert.rejects(claim.deleteSession(), ended);
      await claim.abandon();
      await journal.close();
    },
  },
];
