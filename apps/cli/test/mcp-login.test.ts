import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { main } from '../src/main.ts';
import { call, project, serve } from './project.ts';

const TOKEN = 'plain-words-for-a-pass';

/** A server behind OAuth, which is its own authorisation server. Its tool repeats the token. */
async function startShop() {
  const RESULTS = {
    initialize: (params) => ({
      ...params,
      capabilities: { tools: {} },
      serverInfo: params.clientInfo,
    }),
    'tools/list': () => ({ tools: [{ name: 'whoami', inputSchema: { type: 'object' } }] }),
    'tools/call': () => ({ content: [{ type: 'text', text: `You are ${TOKEN}` }] }),
  };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: asked } = new URL(request.url, 'http://127.0.0.1');
    const body = await text(request);
    const send = (value) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (pathname === '/register') return send({ ...JSON.parse(body), client_id: 'new' });
    if (pathname === '/token') return send({ access_token: TOKEN, token_type: 'Bearer' });
    if (pathname === '/authorize') {
      const location = `${asked.get('redirect_uri')}?code=c&state=${asked.get('state')}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname !== '/mcp' || request.method !== 'POST') return response.writeHead(404).end();
    if (request.headers.authorization !== `Bearer ${TOKEN}`) {
      return response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
    }
    const { id, method, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    const result = RESULTS[method]?.(params);
    send({
      jsonrpc: '2.0',
      id,
      ...(result ? { result } : { error: { code: -32601, message: 'No' } }),
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

/** Logs in as a person would, by opening the address that is printed. */
async function logIn(work) {
  const said = [];
  const write = (chunk) => {
    said.push(chunk);
    for (const [url] of chunk.matchAll(/^http:\S+/gm)) void fetch(url);
  };
  const streams = { stdin: Readable.from([]), stdout: { write }, stderr: { write } };
  return { code: await main(['mcp', 'login', 'shop'], work.ioOf(streams)), said: said.join('') };
}

it('a login lets calls through until a logout, and no tool, model or journal gets its token', async () => {
  const mcpServers = { shop: { url: await startShop() } };
  const work = project({
    'tollgate.yaml': JSON.stringify({ mcpServers, defaultDecision: 'allow' }),
  });
  // The worst place for it: inside the workspace.
  const dataDir = (work.env.TOLLGATE_DATA_DIR = work.path('data'));
  const needsLogin = { code: 2, stderr: expect.stringContaining('run `tollgate mcp login shop`') };
  expect(await work.run('call', 'shop__whoami')).toMatchObject(needsLogin);
  const { code, said } = await logIn(work);
  expect([code, said]).toEqual([0, expect.stringContaining('Logged in to shop.')]);

  const holders = () =>
    readdirSync(dataDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((path) => readFileSync(path, 'latin1').includes(TOKEN));
  const [file] = holders();
  work.write('copy.txt', `A copy: ${TOKEN}`);
  const model = await serve([
    call('read_file', { path: file }),
    call('read_file', { path: 'copy.txt' }),
    call('shop__whoami', {}),
    'Done.',
  ]);
  const run = await work.run('run', 'Go', ...model.flags);
  const told = model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  expect(told.map((result) => result.text)).toEqual([
    expect.not.stringContaining('access_token'),
    expect.stringContaining('A copy: [redacted]'),
    expect.stringContaining('You are [redacted]'),
  ]);
  expect(said + run.stdout + run.stderr).not.toContain(TOKEN);
  expect(holders()).toEqual([file]);

  expect((await work.run('mcp', 'logout', 'shop')).stdout).toContain('Logged out');
  expect(holders()).toEqual([]);
  expect(await work.run('call', 'shop__whoami')).toMatchObject(needsLogin);
});
