import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import tls from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { selfSigned } from './certificate.ts';
import { execute, scratch, testGateway } from './harness.ts';

const REQUEST = { instructions: '', messages: [{ role: 'user', text: 'Hi' }], tools: [] };

/** Its workspace holds its certificate and key. */
function gatewayWith({ cert, key }) {
  const path = scratch();
  const files = { certFile: join(path, 'server.txt'), keyFile: join(path, 'private.txt') };
  writeFileSync(files.certFile, cert);
  writeFileSync(files.keyFile, key);
  return testGateway({
    script: ['Hello.'],
    change({ listen, workspaces }) {
      listen.tls = files;
      workspaces.shop.path = path;
    },
  });
}

/** Does what NODE_EXTRA_CA_CERTS would, which is read only when a process starts. */
function trust(ca) {
  const { connect } = tls;
  const spy = vi.spyOn(tls, 'connect').mockImplementation((options) => connect({ ...options, ca }));
  onTestFinished(() => spy.mockRestore());
}

test('over TLS it serves a client that trusts it, and hides its key', async () => {
  const pair = selfSigned();
  const { url, factory, records } = await gatewayWith(pair);
  expect(url).toMatch(/^https:/);
  await expect(execute(factory())).rejects.toMatchObject({
    code: 'TLS_FAILED',
    commit: 'not_committed',
    retryable: false,
  });
  expect(records.audit()).toEqual([]);

  trust(pair.cert);
  const { model, workspace, operation } = await execute(factory());
  const { parts } = await model.generate(operation(), REQUEST, () => {});
  expect(parts).toMatchObject([{ text: 'Hello.' }]);
  const read = (path) => workspace.read(operation(), { path, maxBytes: 9999 });
  expect(String((await read('server.txt')).bytes)).toBe(pair.cert);
  await expect(read('private.txt')).rejects.toMatchObject({ kind: 'forbidden' });
});

test("a key that is not the certificate's is refused at the start", async () => {
  await expect(gatewayWith({ ...selfSigned(), key: selfSigned().key })).rejects.toThrow(
    /listen\.tls: name a PEM certificate and its key/,
  );
});
