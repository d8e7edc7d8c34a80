import { generateKeyPairSync } from 'node:crypto';
import { ed25519Signer, memoryJournal } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { expect, test } from 'vitest';
import { agent, call, world } from './world.ts';

/** A run whose process has died in an agent step, after that step has acted. */
async function crashedInStep() {
  const journal = memoryJournal();
  let responses = 0;
  const dies = ({ sessionId, events }) =>
    sessionId.includes(':step:') && events.includes('model_response') && ++responses === 2;
  const doomed = world({
    journal: faultyJournal(journal, (write) => (dies(write) ? 'crash_before' : undefined)),
    script: [call('send', { text: 'x' }), 'done'],
  });
  await expect(doomed.run(agent('a', { tools: { send: 'available' } }))).rejects.toThrow();
  expect(doomed.sent).toEqual(['x']);
  const [{ id }] = await world({ journal }).automations.runs('job');
  return { journal, id };
}

test('a run is not erased while its step has calls that only it can account for', async () => {
  const { journal, id } = await crashedInStep();
  const { records, automations } = world({ journal, script: ['done'] });
  const { kept } = await records.erase({ sessionId: id });
  expect(kept).toMatchObject([{ sessionId: id, code: 'session_interrupted' }]);
  await automations.resume(id);
  expect(await records.erase({ sessionId: id })).toEqual({ sessionIds: [id], kept: [] });
});

test('a step goes on after the key that signed it is revoked, and then goes with no trace of a loss', async () => {
  const { journal, id } = await crashedInStep();
  const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  const trusting = (retired) =>
    world({ journal: { ...journal, signer: ed25519Signer(key, retired) }, script: ['done'] });
  const rotated = trusting(await journal.signer.publicKeys());
  const { pem } = await rotated.records.revokeKey({ keyId: journal.signer.keyId });

  const { records, automations, sent } = trusting([pem]);
  expect([(await automations.resume(id)).status, sent]).toEqual(['completed', []]);
  expect((await records.calls()).items).toMatchObject([{ sessionId: id, tool: 'send' }]);
  expect(await records.verifyAll()).toMatchObject({ ok: true, deleted: 0 });
});
