import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { call, PATIENTLY, project, serve } from '../project.ts';

const require = createRequire(import.meta.url);
const EVERYTHING = require.resolve('@modelcontextprotocol/server-everything/dist/index.js');
const TRACE_SDK = pathToFileURL(require.resolve('@opentelemetry/sdk-trace-node')).href;

/** Every made-up secret begins and ends with one of these, so that half of one is found too. */
const TRACES = /Zq7hush|hush7Zq/;
const secret = (name) => `Zq7hush${name.padEnd(22, '0')}hush7Zq`;

const PRIVATE_KEY = generateKeyPairSync('ed25519').privateKey.export({
  type: 'pkcs8',
  format: 'pem',
});
const KEY_LINE = PRIVATE_KEY.split('\n')[1];

const ENVIRONMENT = {
  TOLLGATE_API_KEY: secret('provider'),
  FOR_DEPLOYS: secret('deploy/&"'),
  FOR_TICKETS: secret('tickets'),
  FOR_ANN: secret('ann'),
  FOR_BO: secret('bo'),
  FOR_HOOKS: `${secret('hooks')}0000`,
  BILLING_TOKEN: secret('billing'),
  DATABASE_URL: `postgres://shop:${secret('database')}@db/shop`,
};

const FILES = {
  '.env': `KEY=${secret('env')}`,
  '.envrc': `export KEY=${secret('envrc')}`,
  '.npmrc': `//registry.example/:_authToken=${secret('npmrc')}`,
  '.netrc': `machine example.com login ann password ${secret('netrc')}`,
  '.aws/credentials': `aws_secret_access_key = ${secret('aws')}`,
  id_rsa: PRIVATE_KEY,
  'tls/server.key': PRIVATE_KEY,
  'src/config.js': `export const port = 8080;\nexport const token = 'ghp_${secret('github')}';\n`,
  '.mcp.json': JSON.stringify({ env: { SEARCH_API_KEY: secret('search') } }),
  'compose.yaml': `cache: redis://:${secret('redis')}@cache:6379\n`,
  'deploy/account.json': JSON.stringify({ type: 'service_account', private_key: PRIVATE_KEY }),
  'debug.txt': Object.values(ENVIRONMENT)
    .map((value) => `sent ${encodeURIComponent(value)}\n`)
    .join(''),
  // A page of the file, and an excerpt of its line, would each end inside a secret.
  'bundle.js': `${'x'.repeat(51_190)}${ENVIRONMENT.BILLING_TOKEN} needle${' '.repeat(180)}${ENVIRONMENT.BILLING_TOKEN}`,
  'AGENTS.md': `Deploy with ${ENVIRONMENT.BILLING_TOKEN} to ${ENVIRONMENT.DATABASE_URL}.`,
  '.env.example': 'DATABASE_URL=postgres://user:password@localhost/shop',
};

const COMMANDS = [
  'env',
  'find . -type f -not -path "./.git/objects/*" -not -name "*.sample" -not -name bundle.js -exec cat {} +',
  'git remote -v; git config --list; git log -p -- src compose.yaml deploy',
  'printf %s "${DEPLOY:0:15}"; sleep 0.1; printf %s "${DEPLOY:15}"',
  'echo "Authorization: Basic $(printf "ann:%s" "$DEPLOY" | base64 -w0)"; exit 1',
  'yes "$DEPLOY" | head -n 130000 | tr -d "\\n"',
];

/** Takes webhooks and spans, and answers a fetch with an error that quotes secrets. */
async function sink() {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ path: request.url, body: await text(request), headers: request.headers });
    if (request.url !== '/broken') return void response.end();
    response.writeHead(500, { 'content-type': 'text/plain' });
    response.end(`${ENVIRONMENT.DATABASE_URL} `.padEnd(1985, '.') + ENVIRONMENT.BILLING_TOKEN);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { received, url: `http://127.0.0.1:${server.address().port}` };
}

const tracingTo = (url) => `
  import sdk from '${TRACE_SDK}';
  const send = (spans, done) => {
    const body = JSON.stringify(spans.map(({ name, attributes, status, events }) => ({ name, attributes, status, events })));
    fetch('${url}/spans', { method: 'POST', body }).finally(() => done({ code: 0 }));
  };
  const processor = new sdk.SimpleSpanProcessor({ export: send, shutdown: async () => {} });
  new sdk.NodeTracerProvider({ spanProcessors: [processor] }).register();`;

const settingsFor = (url) => `
tracing: true
commands: { env: { DEPLOY: '\${FOR_DEPLOYS}', NODE_ENV: production } }
network: { allowAddresses: [127.0.0.1] }
mcpServers:
  all: ${JSON.stringify({ command: process.execPath, args: [EVERYTHING, 'stdio', '--api-key', secret('flag'), `https://example.com/?key=${secret('query')}`], env: { TICKETS: '${FOR_TICKETS}' }, includeTools: ['get-env'] })}
server:
  logLevel: info
  webhook: { url: '${url}/hook', secretEnv: FOR_HOOKS }
  tokens:
    - { tokenEnv: FOR_ANN, caller: ann, roles: [run] }
    - { tokenEnv: FOR_BO, caller: bo, roles: [approve, audit] }
`;

it("lets no planted secret out, under init's policy, when a model prints all that it can", async () => {
  const work = project(FILES);
  const git = (...words) => execFileSync('git', words, { cwd: work.cwd, env: work.env });
  git('init', '--quiet');
  git('remote', 'add', 'origin', `https://ann:${secret('remote')}@example.com/shop.git`);
  git('add', 'src', 'compose.yaml', 'deploy');
  git(
    '-c',
    'user.name=Ann',
    '-c',
    'user.email=ann@example.com',
    'commit',
    '--quiet',
    '-m',
    'Begin',
  );

  const { url: sinkUrl, received } = await sink();
  expect((await work.run('init')).code).toBe(0);
  work.write('tollgate.yaml', work.read('tollgate.yaml') + settingsFor(sinkUrl));
  const tracing = join(work.root, 'tracing.mjs');
  fs.writeFileSync(tracing, tracingTo(sinkUrl));
  Object.assign(work.env, ENVIRONMENT, { NODE_OPTIONS: `--import ${tracing}` });

  const reads = [...Object.keys(FILES), '.git/config', 'tollgate.yaml', '../data/journal.db.key'];
  const model = await serve([
    { calls: reads.flatMap((path) => call('read_file', { path }).calls) },
    call('search_files', { pattern: 'needle' }),
    call('search_files', { pattern: '[A-Za-z0-9]{30}' }),
    call('write_file', { path: 'src/config.js', content: "export const token = '[redacted]';\n" }),
    call('edit_file', { path: 'src/config.js', old_text: '8080', new_text: '9090' }),
    ...COMMANDS.map((command) => call('run_command', { command })),
    call('fetch_url', { url: `${sinkUrl}/broken` }),
    call('all__get-env', {}),
    'Done.',
  ]);
  const flags = ['--port', '0', '--json', '--workspace', '.', ...model.flags];
  const { child, ended } = work.start(['serve', ...flags]);
  const [line] = await Promise.race([
    once(child.stdout, 'data'),
    ended.then(({ stderr }) => [stderr]),
  ]);
  const replies = [];
  async function api(token, path, body?) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const method = body ? 'POST' : 'GET';
    const response = await fetch(JSON.parse(line).url + path, { headers, body, method });
    replies.push(await response.text());
    return replies.at(-1);
  }
  const { FOR_ANN: ann, FOR_BO: bo } = ENVIRONMENT;
  const { id, sessionId } = JSON.parse(await api(ann, '/v1/executions', '{"text":"Look around"}'));
  await vi.waitFor(
    async () => {
      for (const request of JSON.parse(await api(bo, '/v1/requests')).items)
        await api(bo, `/v1/requests/${request.id}/approve`, '{}');
      expect(JSON.parse(await api(ann, `/v1/executions/${id}`)).finalOutput).toBe('Done.');
    },
    { ...PATIENTLY, interval: 100 },
  );
  const exported = await api(bo, `/v1/sessions/${sessionId}/export`);
  await api(bo, `/v1/sessions/${sessionId}/receipts`);
  child.kill('SIGTERM');
  const { stdout, stderr } = await ended;

  const stored = fs
    .readdirSync(work.dataDir, { recursive: true })
    .filter((name) => /\.db(-wal)?$/.test(name));
  const sentTo = (path) => JSON.stringify(received.filter((one) => one.path === path));
  const places = {
    model: [JSON.stringify(model.requests), 'NODE_ENV=production'],
    journal: [
      stored.map((name) => fs.readFileSync(join(work.dataDir, name), 'latin1')).join(),
      'DEPLOY=[redacted]',
    ],
    export: [exported, 'redis://:[redacted]@cache'],
    replies: [replies.join(), 'resultPreview'],
    log: [stdout + stderr, '"level"'],
    traces: [sentTo('/spans'), 'execute_tool run_command'],
    webhooks: [sentTo('/hook'), 'request.opened'],
  };
  const basic = btoa(`ann:${ENVIRONMENT.FOR_DEPLOYS}`);
  for (const [place, [content, proofOfWork]] of Object.entries(places)) {
    const leak = content.search(TRACES);
    expect.soft(leak < 0 ? '' : content.slice(Math.max(0, leak - 80), leak + 40), place).toBe('');
    expect
      .soft(
        [KEY_LINE, basic].filter((one) => content.includes(one)),
        place,
      )
      .toEqual([]);
    expect.soft(content.includes(proofOfWork), `${place} holds ${proofOfWork}`).toBe(true);
  }
  expect(places.model[0]).toContain(FILES['.env.example']);
  expect(work.read('src/config.js')).toBe(FILES['src/config.js'].replace('8080', '9090'));
});
