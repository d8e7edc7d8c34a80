import { generateKeyPairSync } from 'node:crypto';
import { ed25519Signer, OperationContext } from '@tollgate/ports';
import { ed25519Verifier } from '@tollgate/ports/internal';
import { expect, onTestFinished, test, vi } from 'vitest';

const newKey = (type = 'ed25519') =>
  generateKeyPairSync(type).privateKey.export({ type: 'pkcs8', format: 'pem' });

test('an operation reports the time left however the clock steps, and a cancel first', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const controller = new AbortController();
  let time = 40;
  const operation = new OperationContext({
    operationId: 'o',
    executionId: 'e',
    deadline: 100,
    signal: controller.signal,
    now: () => time,
  });
  for (time of [40, 200_000, -200_000]) expect(operation.remaining()).toBe(60);
  vi.advanceTimersByTime(60);
  expect(() => operation.remaining()).toThrow(
    expect.objectContaining({ kind: 'timeout', commit: 'not_committed' }),
  );
  controller.abort();
  expect(() => operation.remaining()).toThrow(expect.objectContaining({ kind: 'canceled' }));
});

test('a signature verifies only for its message, its key and its own spelling', async () => {
  const signer = ed25519Signer(newKey());
  const signature = await signer.sign('message');
  const verify = ed25519Verifier(await signer.publicKeys());
  expect(verify('message', signer.keyId, signature)).toBe('valid');
  expect(verify('massage', signer.keyId, signature)).toBe('invalid');
  expect(verify('message', signer.keyId, `${signature}=`)).toBe('invalid');
  expect(verify('message', ed25519Signer(newKey()).keyId, signature)).toBe('unknown_key');
});

test('a rotated signer still trusts its retired keys', async () => {
  const old = ed25519Signer(newKey());
  const rotated = ed25519Signer(newKey(), await old.publicKeys());
  expect(
    ed25519Verifier(await rotated.publicKeys())('message', old.keyId, await old.sign('message')),
  ).toBe('valid');
});

test.for(['not a key', newKey('x25519')])('anything but an Ed25519 key is refused (%#)', (pem) => {
  expect(() => ed25519Signer(pem)).toThrow(expect.objectContaining({ code: 'key_invalid' }));
});
