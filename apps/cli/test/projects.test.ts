import * as fs from 'node:fs';
import { join } from 'node:path';
import { serve as startServer } from '@tollgate/server';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { call, PATIENTLY, project, serve, WRITE } from './project.ts';

afterEach(() => vi.unstubAllEnvs());

const automationWriting = (content) =>
  JSON.stringify({
    name: 'job',
    objective: 'Write',
    body: { type: 'tool', id: 'save', tool: 'write_file', inputs: { path: 'job.txt', content } },
  });

const writingOnce = ({ messages }) => (messages.at(-1).role === 'tool' ? 'Done.' : WRITE);

/** One user's machine, whose projects share the state folder, or else `TOLLGATE_DATA_DIR`. */
function machine(shared = 'the state folder') {
  const work = project();
  // The state folder is found from the process's own environment.
  vi.stubEnv('XDG_STATE_HOME', join(work.root, 'state'));
  if (shared !== 'TOLLGATE_DATA_DIR') delete work.env.TOLLGATE_DATA_DIR;
  const dataDir = work.env.TOLLGATE_DATA_DIR ?? join(work.root, 'state', 'tollgate');

  function at(name) {
    const cwd = join(work.root, name);
    const run = (...argv) => work.runIn(cwd, ...argv);
    const json = async (...argv) => (await run(...argv, '--json')).json();
    const read = (file) =>
      fs.existsSync(join(cwd, file)) ? fs.readFileSync(join(cwd, file), 'utf8') : undefined;

    async function server(options = {}) {
      const warnings = [];
      const onWarning = (message) => warnings.push(message);
      const log = { write() {} };
      const started = await startServer({
        cwd,
        env: work.env,
        port: 0,
        log,
        onWarning,
        ...options,
      });
      let closing;
      const close = () => (closing ??= started.close());
      onTestFinished(close);
      const authorization = `Bearer ${started.generatedToken}`;
      const headers = { authorization, 'content-type': 'application/json' };
      const request = (path, body?) =>
        fetch(started.url + path, { headers, body: JSON.stringify(body), method: body && 'POST' });
      const items = async (path) => (await (await request(path)).json()).items;
      return { request, items, warnings, close };
    }
    return { cwd, run, json, read, server };
  }

  async function add(name, { configured = true, script = writingOnce, settings = {} } = {}) {
    const place = at(name);
    const model = await serve(script);
    const file = JSON.stringify({ model: { baseUrl: model.baseUrl, name: 'm' }, ...settings });
    fs.mkdirSync(place.cwd);
    fs.writeFileSync(join(place.cwd, 'job.yaml'), automationWriting(name));
    if (configured) fs.writeFileSync(join(place.cwd, 'tollgate.yaml'), file);
    const flags = configured ? [] : model.flags;
    const options = configured ? {} : { baseUrl: model.baseUrl, model: 'm' };
    return {
      ...place,
      model,
      server: (more = {}) => place.server({ ...options, ...more }),
      /** Leaves a session waiting, and gives the id of its request. */
      wait: async (sessionId, ...more) =>
        (await place.json('run', 'Go', '--session', sessionId, ...flags, ...more)).waiting[0].id,
      async install(...more) {
        await place.run('automation', 'publish', 'job.yaml', ...more);
        await place.run('automation', 'grant', 'job', ...more);
      },
    };
  }
  return { add, at, dataDir, outside: at('work') };
}

/** Has a server accept a turn, and stops it once the turn waits. */
async function servedRequest(place, options = {}) {
  const server = await place.server(options);
  await server.request('/v1/sessions/ticket/executions', { text: 'Go' });
  await vi.waitFor(
    async () => expect(await server.items('/v1/requests')).toHaveLength(1),
    PATIENTLY,
  );
  const [{ id }] = await server.items('/v1/requests');
  await server.close();
  return id;
}

const written = (place) => vi.waitFor(() => expect(place.read('out.txt')).toBe('new\n'), PATIENTLY);

describe.each([
  ['the state folder', true],
  ['the state folder', false],
  ['TOLLGATE_DATA_DIR', true],
])('two projects that share %s (configured: %s)', (shared, configured) => {
  async function pair() {
    const { add, ...rest } = machine(shared);
    return {
      shop: await add('shop', { configured }),
      blog: await add('blog', { configured }),
      ...rest,
    };
  }

  it("have servers that neither show nor run each other's work", async () => {
    const { shop, blog } = await pair();
    await shop.install();
    const id = await servedRequest(shop);
    await shop.run('approve', id);

    const other = await blog.server();
    for (const path of ['/v1/sessions', '/v1/requests', '/v1/automations'])
      expect(await other.items(path)).toEqual([]);
    expect((await other.request('/v1/sessions/ticket/receipts')).status).toBe(404);
    expect((await other.request('/v1/automations/job/runs', {})).status).toBe(404);
    await shop.server();
    await written(shop);
    expect([blog.read('out.txt'), blog.model.requests]).toEqual([undefined, []]);
  });

  it('each have their own session and automation of one name', async () => {
    const { shop, blog } = await pair();
    const requests = [await shop.wait('first'), await blog.wait('first')];
    await shop.install();
    await blog.run('automation', 'publish', 'job.yaml');
    expect((await blog.json('automation', 'run', 'job')).error.code).toBe('automation_not_granted');
    await shop.run('automation', 'run', 'job');
    expect([shop.read('job.txt'), blog.read('job.txt')]).toEqual(['shop', undefined]);
    expect(await shop.json('approvals')).toMatchObject([{ id: requests[0] }]);
    expect(await blog.json('approvals')).toMatchObject([{ id: requests[1] }]);
  });

  it("cannot read or answer each other's, and resume it only as its own project", async () => {
    const { shop, blog } = await pair();
    const id = await shop.wait('ticket');
    await blog.wait('post');
    await shop.install();
    expect(await blog.json('sessions')).toMatchObject([{ sessionId: 'post' }]);
    expect(await blog.json('automation', 'list')).toEqual([]);
    for (const argv of [
      ['approve', id],
      ['cancel', 'ticket'],
      ['show', 'ticket'],
      ['automation', 'revoke', 'job'],
      ...(configured ? [['resume', 'ticket', '--config', 'tollgate.yaml']] : []),
    ]) {
      const stderr = expect.stringContaining(`belongs to the project ${shop.cwd}`);
      expect(await blog.run(...argv)).toMatchObject({ code: 2, stderr });
    }
    await shop.run('approve', id);
    expect((await blog.run('resume', 'ticket')).code).toBe(0);
    expect([shop.read('out.txt'), blog.read('out.txt')]).toEqual(['new\n', undefined]);
    expect(blog.model.requests).toHaveLength(1);
  });
});

describe('a project', () => {
  it('is listed and answered from a folder that is none, unless the name is ambiguous', async () => {
    const { add, outside } = machine();
    const [shop, blog] = [await add('shop'), await add('blog')];
    const id = await shop.wait('ticket');
    await Promise.all([shop.wait('first'), blog.wait('first')]);
    expect(await outside.json('approvals')).toHaveLength(3);
    expect((await outside.json('cancel', 'first')).error.code).toBe('session_ambiguous');
    await outside.run('approve', id);
    await outside.run('resume', 'ticket');
    expect(shop.read('out.txt')).toBe('new\n');
  });

  it('is answered in the folder from which its session was run', async () => {
    const { add } = machine();
    const [shop, blog] = [await add('shop'), await add('blog')];
    const id = await blog.wait('ticket', '--config', '../shop/tollgate.yaml');
    expect((await blog.run('approve', id)).code).toBe(0);
    expect(await shop.json('sessions')).toMatchObject([{ sessionId: 'ticket' }]);
  });

  it('is one configuration file, and a draft beside it replays its sessions', async () => {
    const shop = await machine().add('shop');
    await shop.wait('ticket');
    await shop.install();
    fs.writeFileSync(join(shop.cwd, 'other.yaml'), 'defaultDecision: deny');
    expect(await shop.json('policy', 'replay', '--config', 'other.yaml')).toMatchObject({
      differences: [{ sessionId: 'ticket' }],
    });
    expect(await shop.json('automation', 'list', '--config', 'other.yaml')).toEqual([]);
  });

  it('is the same through a link', async () => {
    const { add, at } = machine();
    const shop = await add('shop');
    await shop.install();
    fs.symlinkSync(shop.cwd, at('link').cwd);
    expect(await at('link').json('automation', 'list')).toMatchObject([{ name: 'job' }]);
  });

  it.each(['the state folder', 'TOLLGATE_DATA_DIR'])(
    'that has moved is told how to go on with what it has in %s',
    async (shared) => {
      const { add, at } = machine(shared);
      const [shop, store] = [await add('shop'), at('store')];
      await shop.run('approve', await shop.wait('ticket'));
      await shop.install();
      fs.renameSync(shop.cwd, store.cwd);

      const advice = `tollgate adopt ${shop.cwd}`;
      expect((await store.run('sessions')).stderr).toContain(advice);
      expect((await store.run('resume', 'ticket')).stderr).toContain(advice);
      // By now it has a journal and a key of its own.
      await store.run('run', 'Go', '--session', 'later');
      expect((await store.run('adopt', shop.cwd)).code).toBe(0);
      expect((await store.run('resume', 'ticket')).code).toBe(0);
      await store.run('automation', 'run', 'job');
      expect([store.read('out.txt'), store.read('job.txt')]).toEqual(['new\n', 'shop']);
      expect((await store.run('verify', 'ticket')).code).toBe(0);
      expect((await store.run('sessions')).stderr).toBe('');
    },
  );
});

describe('a journal that projects have shared', () => {
  it.each(['the state folder', 'TOLLGATE_DATA_DIR'])(
    'in %s gives each its sessions, with their subagents and the same key',
    async (shared) => {
      const { add, dataDir } = machine(shared);
      const script = [call('delegate', { agent: 'clerk', task: 'Write' }), WRITE, 'Done.', 'Done.'];
      const policy = [{ effect: 'delegate', decision: 'allow' }];
      const shop = await add('shop', { script, settings: { agents: { clerk: {} }, policy } });
      const blog = await add('blog', { configured: false });
      const id = await shop.wait('ticket', '--data-dir', dataDir);
      await blog.wait('post', '--data-dir', dataDir);
      const keys = await shop.json('keys', '--data-dir', dataDir);

      expect(await shop.json('approvals')).toMatchObject([{ id, agent: 'clerk' }]);
      expect(await blog.json('sessions')).toMatchObject([{ sessionId: 'post' }]);
      await shop.run('approve', id);
      expect((await shop.run('resume', 'ticket')).code).toBe(0);
      expect([shop.read('out.txt'), await shop.json('keys')]).toEqual(['new\n', keys]);
    },
  );

  it('has its grants and served sessions run by nobody, until a project adopts them', async () => {
    const { add, dataDir } = machine();
    const [shop, blog] = [await add('shop'), await add('blog')];
    await shop.install('--data-dir', dataDir);
    expect((await shop.run('approve', await servedRequest(shop, { dataDir }))).code).toBe(0);

    const other = await blog.server();
    expect(other.warnings).toEqual([expect.stringContaining('tollgate adopt')]);
    expect([await other.items('/v1/sessions'), await other.items('/v1/automations')]).toEqual([
      [],
      [],
    ]);
    expect((await blog.json('automation', 'run', 'job')).error.code).toBe('automation_not_found');
    const retried = await other.request('/v1/sessions/ticket/executions', { text: 'Go' });
    expect(retried.status).toBe(409);
    expect((await shop.run('adopt')).stdout).toMatch(/@default:ticket.*\n {2}job /);
    expect((await shop.run('adopt', 'jbo')).code).toBe(2);

    await shop.run('adopt', 'job');
    await shop.run('automation', 'run', 'job');
    expect(shop.read('job.txt')).toBe('shop');
    await shop.run('adopt', '--all');
    expect((await shop.server()).warnings).toEqual([]);
    await written(shop);
    expect([blog.read('out.txt'), blog.read('job.txt')]).toEqual([undefined, undefined]);
  });

  it('has no automation published anew, so that the key of an earlier run still holds', async () => {
    const { add, dataDir } = machine();
    const shop = await add('shop');
    const runOnce = (...more) => shop.json('automation', 'run', 'job', '--key', 'once', ...more);
    await shop.install('--data-dir', dataDir);
    const first = await runOnce('--data-dir', dataDir);

    expect((await shop.json('automation', 'publish', 'job.yaml')).error).toMatchObject({
      code: 'session_conflict',
      message: expect.stringMatching(/The automation job .*tollgate adopt/),
    });
    const server = await shop.server();
    const definition = JSON.parse(automationWriting('shop'));
    expect((await server.request('/v1/automations', definition)).status).toBe(409);

    await shop.run('adopt', 'job');
    expect((await server.request('/v1/automations', definition)).ok).toBe(true);
    expect(await runOnce()).toMatchObject({ id: first.id, status: 'completed' });
  });

  it('keeps what has a name that the adopting project uses', async () => {
    const { add, dataDir } = machine();
    const shop = await add('shop');
    await shop.run('automation', 'publish', 'job.yaml');
    await shop.install('--data-dir', dataDir);
    expect(await shop.json('adopt', 'job')).toMatchObject([{ hindrance: 'id_taken' }]);
    expect((await shop.json('automation', 'list'))[0].grant).toBeUndefined();
    expect((await shop.json('automation', 'list', '--data-dir', dataDir))[0].grant).toBeDefined();
  });
});

it('a TOLLGATE_DATA_DIR that only one project has used stays its own', async () => {
  const { add, dataDir, outside } = machine('TOLLGATE_DATA_DIR');
  const shop = await add('shop');
  await shop.install('--data-dir', dataDir);
  await shop.wait('ticket', '--data-dir', dataDir);
  expect(await outside.json('approvals')).toHaveLength(1);
  await shop.run('automation', 'run', 'job');
  expect(shop.read('job.txt')).toBe('shop');
});
