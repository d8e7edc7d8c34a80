import { execFile } from 'node:child_process';
import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ed25519Signer, OperationContext } from '@tollgate/ports';
import { ed25519Verifier, revokedKeyText } from '@tollgate/ports/internal';
import { describe, expect, test } from 'vitest';
import { sharedSigner } from '../src/cluster/keys.ts';
import { configurationOf } from '../src/configuration/load.ts';
import { openService } from '../src/internal.ts';
import { openRecords } from '../src/records.ts';
import { openWorkspace } from '../src/workspace.ts';
import { folderWith } from './folder.ts';

const newKeys = () =>
  generateKeyPairSync('ed25519', {
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
const [current, retired] = [newKeys(), newKeys()];
const KEYS = current.privateKey + retired.publicKey;
const REVOCATION = { size: 3, sizeThen: 4, root: Buffer.alloc(32, 7).toString('base64') };
const revoked = ({ publicKey }) => revokedKeyText(createPublicKey(publicKey), REVOCATION);
const ENV = { URL: 'postgres://tollgate:hunter2@/absent?host=/absent', KEY: KEYS };

const journal = (...lines) => ['journal:', 'type: postgres', 'urlEnv: URL', ...lines].join('\n  ');
const JOURNAL = journal('signingKeyEnv: KEY');
const ENGINE = 'engine:\n  type: temporal\n  address: 127.0.0.1:7233';

describe('the shared signing key', () => {
  test.each([
    ['as it was made', KEYS],
    ['with a BOM and CRLF', `\ufeff${KEYS.replaceAll('\n', '\r\n')}`],
    ['on one line', KEYS.replaceAll('\n', ' ')],
    ['with escaped line breaks', KEYS.replaceAll('\n', '\\n')],
    ['after the public keys', `${retired.publicKey}\n\n${current.privateKey}`],
  ])('is read %s, from a file or a variable', async (_, text) => {
    const options = folderWith('', { KEY: text });
    writeFileSync(join(options.cwd, 'key.pem'), text);
    const configuration = await configurationOf(options);
    for (const source of [{ signingKeyEnv: 'KEY' }, { signingKeyFile: 'key.pem' }]) {
      const signer = await sharedSigner(configuration, source, options);
      expect(signer.keyId).toBe(ed25519Signer(current.privateKey).keyId);
      expect(await signer.publicKeys()).toEqual([current.publicKey, retired.publicKey]);
    }
  });

  test.each([
    ['alone', current.privateKey + revoked(retired)],
    ['beside the key itself', KEYS + revoked(retired)],
    ['on one line', (revoked(retired) + KEYS).replaceAll('\n', ' ')],
    ['with CRLF', (KEYS + revoked(retired)).replaceAll('\n', '\r\n')],
  ])('takes a revocation %s', async (_, text) => {
    const options = folderWith('', { KEY: text });
    writeFileSync(join(options.cwd, 'key.pem'), text);
    const configuration = await configurationOf(options);
    for (const source of [{ signingKeyEnv: 'KEY' }, { signingKeyFile: 'key.pem' }]) {
      const signer = await sharedSigner(configuration, source, options);
      const { keys } = ed25519Verifier(await signer.publicKeys());
      expect(keys.get(ed25519Signer(retired.privateKey).keyId).revocation).toEqual(REVOCATION);
    }
  });

  test('is kept from tools, even inside the workspace', async () => {
    const options = folderWith(journal('signingKeyFile: signing.txt'));
    // Neither name nor contents look like a key's, so only the setting can withhold one.
    for (const name of ['signing.txt', 'other.txt']) writeFileSync(join(options.cwd, name), 'Hi');
    const workspace = await openWorkspace(options.cwd, await configurationOf(options), options);
    const operation = new OperationContext({
      operationId: 'read',
      executionId: 'read',
      deadline: Infinity,
      signal: new AbortController().signal,
    });
    const read = (path) => workspace.read(operation, { path, maxBytes: 1000 });
    await read('other.txt');
    await expect(read('signing.txt')).rejects.toMatchObject({ kind: 'forbidden' });
  });
});

test.each([
  [journal(), ENV, /:1: journal: give either signingKeyFile or signingKeyEnv/],
  [journal('signingKeyFile: absent.pem'), ENV, /:4: .*cannot be read \(ENOENT\)/],
  [JOURNAL, { ...ENV, KEY: '' }, /:4: .*set the environment variable KEY/],
  [JOURNAL, { ...ENV, KEY: current.publicKey }, /:4: .*Ed25519 private key/],
  [JOURNAL, { ...ENV, KEY: KEYS + retired.privateKey }, /:4: .*several private keys/],
  [JOURNAL, { ...ENV, KEY: KEYS + revoked(current) }, /:4: .*one that it also revokes/],
  [JOURNAL, { ...ENV, KEY: KEYS + revoked(retired).slice(0, -40) }, /:4: .*is damaged/],
  [JOURNAL, { ...ENV, KEY: KEYS + revoked(retired).replace(/\n.{8}/, '\n') }, /:4: .*is damaged/],
  [JOURNAL, { KEY: KEYS }, /:3: .*set the environment variable URL/],
  [JOURNAL, { ...ENV, URL: 'mysql://a:hunter2@b' }, /:3: journal.urlEnv: must be a URL/],
  [`${JOURNAL}\n  schema: a-b`, ENV, /:5: journal.schema: must be/],
  [ENGINE, ENV, /:1: engine: workers need a journal to share/],
  [`${ENGINE}/path\n${JOURNAL}`, ENV, /:3: engine.address: must be a host and a port/],
])(
  'a faulty setting is named with its line, and no secret (%#)',
  async (settings, env, problem) => {
    const error = await openService(folderWith(settings, env)).catch((thrown) => thrown);
    expect(error.code).toBe('configuration_invalid');
    expect(error.message).toMatch(problem);
    expect(error.message).not.toMatch(/hunter2|BEGIN/);
  },
);

test('records are looked for in the shared journal, whatever else is wrong in the file', async () => {
  await expect(openRecords(folderWith(`${JOURNAL}\npolicy: 7`, ENV))).rejects.toMatchObject({
    code: 'journal_unavailable',
  });
  const runtime = await openRecords(folderWith('# journal:\npolicy: [', ENV));
  expect(await runtime.sessions()).toEqual([]);
});

test('without the adapters, a service starts, and one that chooses them is told what to install', async () => {
  const folders = ['', JOURNAL, `${ENGINE}\n${JOURNAL}`].map((text) => folderWith(text, ENV));
  // Resolved from a folder with no packages, the two fail as they do where they are not installed.
  const hooks = `export const resolve = (name, context, next) =>
    /^@tollgate.adapter-(postgres|temporal)$|^pg$|^@temporalio/.test(name)
      ? next(name, { ...context, parentURL: ${JSON.stringify(`file://${folders[0].cwd}/a.js`)} })
      : next(name, context);`;
  const script = `
    (await import('node:module')).register('data:text/javascript,' + ${JSON.stringify(encodeURIComponent(hooks))});
    const { openService } = await import('./src/internal.ts');
    for (const options of ${JSON.stringify(folders)})
      console.log(await openService(options).then((one) => one.close(), (error) => error.message) ?? 'started');`;
  const flags = ['--import', 'tsx', '--conditions=@tollgate/source', '--input-type=module'];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, '--eval', script], {
    cwd: join(import.meta.dirname, '..'),
  });
  expect(stdout.trim().split('\n')).toEqual([
    'started',
    expect.stringMatching(/:2: journal.type: .*npm install @tollgate\/adapter-postgres/),
    expect.stringMatching(/:2: engine.type: .*npm install @tollgate\/adapter-temporal/),
  ]);
});
