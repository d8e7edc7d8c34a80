import { generateKeyPairSync } from 'node:crypto';
import * as fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ed25519Signer } from '@tollgate/ports';
import {
  ed25519Verifier,
  HOLD_NOTICE_MS,
  revokedKeyText,
  trustedKeyOf,
} from '@tollgate/ports/internal';
import { expect, test } from 'vitest';
import { revokeSigningKey, rotateSigningKey, sqliteJournal } from '../src/index.ts';
import { moveSessions } from '../src/internal.ts';
import { startChild, startChildren } from './processes.ts';
import { commit, entry, newPath, ONE, open, thrownBy } from './scratch.ts';

async function trusts(verifying, signing) {
  const verify = ed25519Verifier(await verifying.signer.publicKeys());
  return verify('head', signing.signer.keyId, await signing.signer.sign('head')) === 'valid';
}

test('a journal has one key, by whatever link it is opened', async () => {
  const [path, link] = [newPath(), newPath()];
  const journal = open(path);
  fs.symlinkSync(path, link);
  expect(open(link).signer.keyId).toBe(journal.signer.keyId);
  expect(await trusts(journal, open())).toBe(false);
});

test('a given signer is used, and no key file is made', () => {
  const path = newPath();
  const { privateKey } = generateKeyPairSync('ed25519');
  const signer = ed25519Signer(privateKey.export({ type: 'pkcs8', format: 'pem' }));
  expect(open(path, { signer }).signer).toBe(signer);
  expect(fs.existsSync(`${path}.key`)).toBe(false);
});

test.each([
  ['records', async (journal) => (await journal.claim(ONE)).append(commit(1))],
  ['inbox entries', (journal) => journal.send(ONE, entry(1))],
])('no new key is minted for a journal that has %s', async (_, fill) => {
  const path = newPath();
  await fill(open(path));
  fs.rmSync(`${path}.key`);
  expect(thrownBy(() => sqliteJournal(path)).code).toBe('signing_key_missing');
  expect(thrownBy(() => rotateSigningKey(path)).code).toBe('signing_key_missing');
  expect(fs.existsSync(`${path}.key`)).toBe(false);
});

test('a damaged key file is refused, kept, and not quoted', () => {
  const path = newPath();
  open(path);
  const whole = fs.readFileSync(`${path}.key`, 'utf8');
  for (const damaged of ['', whole.slice(0, 60), `${whole}-----BEGIN PUBLIC KEY-----\nMCow`]) {
    fs.writeFileSync(`${path}.key`, damaged);
    const error = thrownBy(() => sqliteJournal(path));
    expect(error.code).toBe('signing_key_invalid');
    expect(error.message).not.toContain(whole.slice(28, 60));
    expect(fs.readFileSync(`${path}.key`, 'utf8')).toBe(damaged);
  }
});

test('a key file saved with a BOM, CRLF and blank lines holds the same keys', async () => {
  const path = newPath();
  open(path);
  rotateSigningKey(path);
  const expected = await open(path).signer.publicKeys();
  const text = fs.readFileSync(`${path}.key`, 'utf8');
  fs.writeFileSync(`${path}.key`, `\ufeff${text.replaceAll('\n', '\r\n\r\n')}`);
  expect(await open(path).signer.publicKeys()).toEqual(expected);
});

test('journals opened before and after rotations trust each other', async () => {
  const path = newPath();
  const before = open(path);
  const oldPrivateKey = fs.readFileSync(`${path}.key`, 'utf8');
  expect(await before.signer.publicKeys()).toHaveLength(1);
  rotateSigningKey(path);
  const { keyId } = rotateSigningKey(path);
  const after = open(path);

  expect(after.signer.keyId).toBe(keyId);
  expect([await trusts(before, after), await trusts(after, before)]).toEqual([true, true]);
  expect(fs.readFileSync(`${path}.key`, 'utf8')).not.toContain(oldPrivateKey);
  expect(fs.statSync(`${path}.key`).mode & 0o777).toBe(0o600);
});

test('an open journal takes up a new key, but never between its id and a signature', async () => {
  const path = newPath();
  const { signer } = open(path);
  const { keyId: old } = signer;
  const { keyId } = rotateSigningKey(path);
  await sleep(HOLD_NOTICE_MS + 10);
  const late = await signer.sign('head');
  expect(signer.keyId).toBe(keyId);
  const verify = ed25519Verifier(await signer.publicKeys());
  expect(verify('head', old, late)).toBe('valid');
  expect(verify('head', keyId, await signer.sign('head'))).toBe('valid');
});

const revoked = (pem) =>
  revokedKeyText(trustedKeyOf(pem).key, { size: 0, sizeThen: 0, root: 'A'.repeat(43) });

test('a revocation outlasts a rotation, and a move either way', async () => {
  const [path, other] = [newPath(), newPath()];
  const { signer } = open(path);
  const [leaked] = await signer.publicKeys();
  fs.copyFileSync(`${path}.key`, `${other}.key`);
  const sharing = open(other).signer;
  rotateSigningKey(path);
  revokeSigningKey(path, revoked(leaked).replaceAll('\n', '\r\n'));
  rotateSigningKey(path);
  await moveSessions(other, path, []);
  await moveSessions(path, other, []);
  for (const one of [signer, sharing]) {
    expect(await one.publicKeys()).toContain(revoked(leaked));
    expect(one.keyId).not.toBe(trustedKeyOf(leaked).keyId);
  }
  expect(fs.readFileSync(`${path}.key`, 'utf8')).not.toContain(leaked);
});

test('only a retired key of the journal is revoked, and only by its revocation', async () => {
  const path = newPath();
  const [own] = await open(path).signer.publicKeys();
  const [foreign] = await open().signer.publicKeys();
  const before = fs.readFileSync(`${path}.key`, 'utf8');
  const codes = [revoked(own), revoked(foreign), foreign, 'text'].map(
    (pem) => thrownBy(() => revokeSigningKey(path, pem)).code,
  );
  expect(codes).toEqual(['key_in_use', 'key_not_found', 'key_invalid', 'key_invalid']);
  expect(fs.readFileSync(`${path}.key`, 'utf8')).toBe(before);
});

test('rotations that race lose no key', async () => {
  const path = newPath();
  const journal = open(path);
  const children = await startChildren(3);
  for (let round = 0; round < 5; round++) {
    await Promise.all(children.map((child) => child.call('rotate', path)));
  }
  expect(new Set(await journal.signer.publicKeys()).size).toBe(16);
});

test('a rotation that is cut short changes nothing, and the next one works', async () => {
  const path = newPath();
  const journal = open(path);
  const child = await startChild({ maxFileBlocks: 0 });
  await expect(child.call('rotate', path)).rejects.toMatchObject({ code: 'disk_full' });
  fs.writeFileSync(`${path}.key.new`, 'what a crash left');
  expect(open(path).signer.keyId).toBe(journal.signer.keyId);
  rotateSigningKey(path);
  expect(await trusts(open(path), journal)).toBe(true);
  expect(fs.existsSync(`${path}.key.new`)).toBe(false);
});

test('rotating a journal that does not exist creates none', () => {
  const path = newPath();
  expect(thrownBy(() => rotateSigningKey(path)).code).toBe('journal_not_found');
  expect(fs.existsSync(path)).toBe(false);
});
