import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { compile } from '@tollgate/presets/programs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { call, PATIENTLY, PROGRAM, project, WRITE } from './project.ts';

const SECRETS = {
  PROVIDER_KEY: 'provider-key-0123456789abcdef',
  DESK_TOKEN: 'desk-token-0123456789abcdef',
  LEAD_TOKEN: 'lead-token-0123456789abcdef',
};
const MODEL = await compile(new URL('model-child.ts', import.meta.url));
const AS_LEAD = ['--token-file', '../lead.token'];

const gatewayFile = (baseUrl, port, maxLeaseSeconds) => `
listen: { port: ${port} }
workloads:
  desk: { tokenEnv: DESK_TOKEN }
callers:
  lead: { tokenEnv: LEAD_TOKEN, models: [fast], workspaces: { shop: [read, write] }, conversations: [lead-*] }
models:
  fast: { baseUrl: '${baseUrl}', apiKeyEnv: PROVIDER_KEY }
workspaces:
  shop: { path: shop }
limits: { maxLeaseSeconds: ${maxLeaseSeconds} }
`;

const agentFile = (url) => `gateway:
  url: ${url}
  workload: desk
  tokenEnv: DESK_TOKEN
  model: fast
  workspace: shop
`;

function launch([program, ...words], options) {
  const child = spawn(program, words, options);
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

/** A scripted model and a gateway, each a real process, and a project that uses them. */
async function deployment(steps, maxLeaseSeconds = 900) {
  const work = project();
  const stdio = ['ignore', 'ignore', 'inherit', 'ipc'];
  const model = launch(PROGRAM.with(-1, MODEL), { env: SECRETS, stdio });
  const [baseUrl] = await once(model, 'message');
  const requests = [];
  model.on('message', async (request) => {
    const step = steps[requests.push(request) - 1];
    // A step that fails must end the run, which would otherwise wait for it.
    const abandon = (error) => {
      model.kill();
      throw error;
    };
    model.send(typeof step === 'function' ? await step().catch(abandon) : step);
  });

  fs.mkdirSync(join(work.root, 'shop'));
  fs.writeFileSync(join(work.root, 'lead.token'), `\uFEFF${SECRETS.LEAD_TOKEN}\r\n`);
  let port = 0;
  async function startGateway() {
    fs.writeFileSync(join(work.root, 'gateway.yaml'), gatewayFile(baseUrl, port, maxLeaseSeconds));
    const child = launch([...PROGRAM, 'gateway'], { cwd: work.root, env: SECRETS });
    const [said] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
    expect(String(said)).toContain('listening at http://127.0.0.1:');
    port = /\d+$/m.exec(said)[0];
    return child;
  }
  const gateway = await startGateway();
  work.write('tollgate.yaml', agentFile(`http://127.0.0.1:${port}`));
  work.env.DESK_TOKEN = SECRETS.DESK_TOKEN;
  const operator = (...argv) => work.runIn(work.root, 'gateway', ...argv);
  const leases = async () => (await operator('delegations', '--all', '--json')).json();
  const remote = (name) => join(work.root, 'shop', name);
  return { work, requests, gateway, startGateway, operator, leases, remote };
}

describe('a model server, a gateway and a runtime', () => {
  it('chat with no workspace', async () => {
    const { work, leases } = await deployment(['Hello.']);
    const file = fs.readFileSync(join(work.cwd, 'tollgate.yaml'), 'utf8');
    work.write('tollgate.yaml', file.replace('  workspace: shop\n', ''));
    expect((await work.run('run', 'Hi', ...AS_LEAD)).stdout).toBe('Hello.\n');
    expect((await leases())[0].grants).not.toHaveProperty('workspace');
  });

  it('finish a task with tools, an approval and a conversation, across a kill of the gateway', async () => {
    const { work, requests, gateway, startGateway, operator, leases, remote } = await deployment([
      'Noted.',
      call('read_file', { path: 'order.txt' }),
      WRITE,
      'Done.',
      WRITE,
    ]);
    fs.writeFileSync(remote('order.txt'), 'Order 7');
    const talk = [...AS_LEAD, '--conversation', 'lead-1'];
    expect((await work.run('run', 'I lead support', ...talk)).stdout).toBe('Noted.\n');
    const first = await work.start(['run', 'Do it', '--session', 's', '--json', ...talk]).ended;
    expect(first.code).toBe(3);
    expect(requests[2].messages.flatMap(({ text }) => text ?? [])).toEqual([
      'I lead support',
      'Do it',
      expect.stringContaining('Order 7'),
    ]);
    expect((await work.run('approvals')).stdout).toContain('A new file:');

    gateway.kill('SIGKILL');
    await once(gateway, 'exit');
    const restarted = await startGateway();
    await work.run('approve', first.json().waiting[0].id);
    expect(await work.start(['resume', 's']).ended).toMatchObject({ code: 0, stdout: 'Done.\n' });
    expect(fs.readFileSync(remote('out.txt'), 'utf8')).toBe('new\n');
    expect(work.has('out.txt')).toBe(false);
    expect((await work.run('verify', 's')).code).toBe(0);

    expect((await work.run('run', 'Again', '--session', 't', ...AS_LEAD)).code).toBe(3);
    await work.run('cancel', 't');
    const all = await leases();
    expect(all.map(({ revokedBy }) => revokedBy)).toEqual(Array(3).fill('workload:desk'));
    expect((await operator('audit', all[1].leaseId)).stdout).toMatch(
      /lead through desk +write allowed.*out\.txt/,
    );
    expect((await operator('show', all[1].leaseId)).stdout).toMatch(/^span .*write_file/m);

    const files = fs
      .readdirSync(work.dataDir, { recursive: true })
      .map((name) => join(work.dataDir, name));
    const kept = files
      .filter((file) => fs.statSync(file).isFile())
      .map((file) => fs.readFileSync(file, 'latin1'));
    const held = [JSON.stringify(work.env), first.stdout, first.stderr, ...kept].join('');
    expect(held).toContain('Order 7');
    expect(
      [SECRETS.PROVIDER_KEY, SECRETS.LEAD_TOKEN].filter((secret) => held.includes(secret)),
    ).toEqual([]);

    restarted.kill('SIGTERM');
    expect(await once(restarted, 'exit')).toEqual([0, null]);
  }, 300_000);

  it("ask before a hook on the gateway's machine is written, whatever is allowed", async () => {
    const hook = call('write_file', { path: '.husky/pre-commit', content: 'new' });
    const { work, remote } = await deployment([WRITE, hook]);
    const { stderr } = await work.run('run', 'Go', '--allow', 'write_file', ...AS_LEAD);
    expect(stderr).toContain('.husky/pre-commit can run outside the sandbox');
    expect(fs.readdirSync(remote('.'))).toEqual(['out.txt']);
  });

  it('renew the lease of a long run, until an operator revokes it', async () => {
    async function outlastTheLease() {
      const [{ createdAt }] = await made.leases();
      await vi.waitUntil(() => Date.now() > createdAt + 9000, PATIENTLY);
      return WRITE;
    }
    async function revoke() {
      await made.operator('revoke', (await made.leases())[0].leaseId, '--by', 'oncall');
      return call('write_file', { path: 'late.txt', content: '' });
    }
    const made = await deployment([outlastTheLease, revoke, 'Never.'], 8);
    const { work, leases, remote, requests } = made;
    const { code } = await work.start([
      'run',
      'Go',
      '--session',
      's',
      '--allow',
      'write_file',
      ...AS_LEAD,
    ]).ended;
    expect(code).toBe(1);
    expect(fs.readdirSync(remote('.'))).toEqual(['out.txt']);
    expect(requests).toHaveLength(2);
    const [lease] = await leases();
    expect(lease.revokedBy).toBe('operator:oncall');
    expect(lease.revision).toBeGreaterThan(1);
    expect(await work.run('resume', 's')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--token-file'),
    });
  }, 300_000);
});

it('says what to do with no token, a wrong one, or a gateway that is down', async () => {
  const { work, gateway, startGateway } = await deployment(['Done.']);
  const retry = /\nThen: tollgate resume s --token-file FILE\n$/;
  expect((await work.run('run', 'Go', '--session', 's')).stderr).toMatch(retry);

  work.write('wrong.token', 'wrong-token-0123456789abcdef');
  const refused = await work.run('resume', 's', '--token-file', 'wrong.token');
  expect(refused.stderr).toContain('Check your token');

  gateway.kill('SIGKILL');
  await once(gateway, 'exit');
  const { stderr } = await work.run('resume', 's', ...AS_LEAD);
  expect(stderr).toContain('start `tollgate gateway`');
  expect(stderr).toMatch(retry);

  await startGateway();
  expect((await work.run('resume', 's', ...AS_LEAD)).stdout).toBe('Done.\n');
});

describe('wrong usage', () => {
  const FILE = agentFile('http://127.0.0.1:1');

  it.each([
    [FILE, ['run', 'x'], "needs the caller's token"],
    [FILE, ['run', 'x', '--token-file', 'hush'], '--token-file cannot be read (ENOENT)'],
    [FILE, ['run', 'x', '--token-file', 'tollgate.yaml'], 'the token alone'],
    [FILE, ['run', 'x', '--model', 'ollama/m'], '--model: the gateway decides this'],
    [`${FILE}denied: [secrets]`, ['policy', 'check'], ':7: denied: the gateway decides this'],
    [`${FILE}  delegationTtlSeconds: 5`, ['policy', 'check'], ':7: gateway.delegationTtlSeconds'],
    [agentFile('http://gateway.invalid'), ['policy', 'check'], ':2: gateway.url: use https'],
    [FILE.replace('DESK_TOKEN', 'UNSET'), ['run', 'x'], ':4: gateway.tokenEnv: set the'],
    [FILE, ['serve'], ':1: gateway: a service cannot use it'],
    [FILE, ['worker'], ':1: gateway: a service cannot use it'],
    [FILE, ['gateway'], 'gateway.yaml cannot be read'],
    [
      FILE,
      ['gateway', '--config', 'tollgate.yaml'],
      'tollgate.yaml:1: gateway: there is no such key',
    ],
  ])('case %# exits 2', async (text, argv, message) => {
    const work = project({ 'tollgate.yaml': text });
    work.env.DESK_TOKEN = SECRETS.DESK_TOKEN;
    const { code, stderr } = await work.run(...argv);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) });
    expect(stderr).not.toContain('hush');
  });
});
