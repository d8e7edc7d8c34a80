import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as sqlite from '@tollgate/adapter-sqlite';
import { openGatewayRecords, startGateway } from '@tollgate/gateway';
import { openHost } from '@tollgate/host';
import { createRuntime } from '@tollgate/runtime';
import { createHandler, serve } from '@tollgate/server';
import { scriptedModel } from '@tollgate/testing';
import { expect, it, onTestFinished, vi } from 'vitest';

const ROUNDS = 8;
const TOKEN = 'token-0123456789abcdef-0123456789';
const FILES = {
  'tollgate.yaml': 'model: { baseUrl: "http://127.0.0.1:1/v1", name: unused }',
  'gateway.yaml':
    'listen: { port: 0 }\nworkloads: { desk: { tokenEnv: TOKEN } }\ncallers: { lead: { tokenEnv: OTHER } }',
};

/** What each of this process's descriptors is open on. */
const openNow = () =>
  fs.readdirSync('/proc/self/fd').flatMap((descriptor) => {
    const link = `/proc/self/fd/${descriptor}`;
    return fs.lstatSync(link, { throwIfNoEntry: false }) ? fs.readlinkSync(link) : [];
  });

const runtimeIn = (cwd) =>
  createRuntime({
    model: scriptedModel(() => 'Hello.'),
    journal: sqlite.sqliteJournal(join(cwd, 'journal.db')),
  });

const look = { tool: 'list_files', args: {} };
const optionsIn = (cwd) => ({ cwd, env: { TOKEN }, dataDir: 'data' });

/** Each opens something, uses it, closes it, and gives it. */
const USES = {
  async 'a runtime that has run, followed, listed and erased'(cwd) {
    const runtime = runtimeIn(cwd);
    const { sessionId } = await runtime.run({ text: 'Hi' });
    await runtime.follow(sessionId)[Symbol.asyncIterator]().next();
    await runtime.sessions({ search: 'Hi' });
    await runtime.deleteSession(sessionId);
    await runtime.close();
    return runtime;
  },

  async 'a backup and a new key, beside a journal that is open'(cwd, round) {
    const [path, backup] = [join(cwd, 'journal.db'), join(cwd, `backup-${round}.db`)];
    const journal = sqlite.sqliteJournal(path);
    await sqlite.backUpJournal(path, backup);
    await sqlite.describeBackup(backup);
    await sqlite.rotateSigningKey(path);
    if (round === 1) await sqlite.restoreJournal(path, backup);
    await journal.close();
    return journal;
  },

  async 'a journal that is refused'(cwd) {
    const path = join(cwd, 'journal.db');
    await sqlite.sqliteJournal(path).close();
    fs.writeFileSync(`${path}.key`, 'No key');
    expect(() => sqlite.sqliteJournal(path)).toThrow();
    fs.rmSync(`${path}.key`);
  },

  async 'a host'(cwd) {
    const host = await openHost(optionsIn(cwd));
    expect((await host.runtime.call(look)).status).toBe('success');
    await host.runtime.close();
    return host;
  },

  async 'a mounted handler'(cwd) {
    const runtime = runtimeIn(cwd);
    const handler = createHandler({ runtime });
    const headers = { authorization: `Bearer ${handler.generatedToken}` };
    const response = await handler.fetch(new Request('http://localhost/metrics', { headers }));
    expect(await response.text()).toContain('tollgate_store_writable 1');
    await handler.close();
    await runtime.close();
    return handler;
  },

  async 'a server'(cwd) {
    const server = await serve({ ...optionsIn(cwd), port: 0 });
    expect(await (await fetch(`${server.url}/readyz`)).json()).toEqual({ status: 'ok' });
    await server.close();
    return server;
  },

  async 'a gateway and its records'(cwd) {
    const gateway = await startGateway({ cwd, env: { TOKEN, OTHER: `other-${TOKEN}` } });
    const records = await openGatewayRecords({ cwd });
    expect(records.audit({})).toEqual([]);
    records.close();
    await gateway.close();
    return [gateway, records];
  },
};

it.for(Object.entries(USES))('leaves nothing open of %s', async ([, use]) => {
  const cwd = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-closing-')));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(join(cwd, name), text);
  // All is kept, so that the garbage collector closes nothing.
  const closed = [await use(cwd, 0)];
  const before = openNow().length;
  while (closed.length < ROUNDS) {
    closed.push(await use(cwd, closed.length));
    expect(openNow().filter((target) => target.startsWith(cwd))).toEqual([]);
  }
  await vi.waitFor(() => expect(openNow().length).toBeLessThanOrEqual(before), 10_000);
});
