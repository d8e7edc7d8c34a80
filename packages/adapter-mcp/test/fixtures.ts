import { once } from 'node:events';
import {
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import {
  createMcpHandler,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { onTestFinished, vi } from 'vitest';
import { connectMcpServers } from '../src/index.ts';
import { answer, wireOf } from './fake-server.js';
import { announceOn, shopServer } from './sdk-shop.js';

export const { resolve } = createRequire(import.meta.url);
const CHILD = fileURLToPath(new URL('server-child.js', import.meta.url));
const SDK_CHILD = fileURLToPath(new URL('sdk-shop-child.js', import.meta.url));

export const call = (name, args = {}) => ({ calls: [{ name, args }] });
export const tool = (name, rest = {}) => ({ name, inputSchema: { type: 'object' }, ...rest });
export const namesOf = ({ tools }) => tools.map(({ entry }) => entry.name);
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });

export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tollgate-mcp-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A fake server's plan, what it has been sent, and settings that start it as a program. */
export function fake(tools, rest = {}) {
  const file = join(scratch(), 'plan.json');
  const change = (next) => {
    writeFileSync(`${file}.next`, JSON.stringify({ tools: next, ...rest }));
    renameSync(`${file}.next`, file);
  };
  change(tools);
  writeFileSync(`${file}.log`, '');
  const received = (method) =>
    readFileSync(`${file}.log`, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((message) => message.method === method);
  const stdio = { command: process.execPath, args: [CHILD, file] };
  return { file, change, received, stdio };
}

/** The same over Streamable HTTP, on loopback. `intercept` returns true if it has answered. */
export async function fakeHttp(tools, { intercept, ...rest } = {}) {
  const plan = fake(tools, rest);
  const requests = [];
  const sessions = new Set();
  async function serve(request, response) {
    const message = JSON.parse((await text(request)) || '{}');
    requests.push(request);
    if (intercept?.(message, response)) return;
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const session = request.headers['mcp-session-id'] ?? String(requests.length);
    if (message.method === 'initialize') sessions.add(session);
    if (!sessions.has(session)) return void response.writeHead(404).end();
    const isRequest = message.id !== undefined;
    const headers = { 'content-type': 'text/event-stream', 'mcp-session-id': session };
    response.writeHead(isRequest ? 200 : 202, headers).flushHeaders();
    const reply = answer(plan.file, message, () => response.socket.end());
    if (reply) response.end(`data: ${wireOf(reply)}\n\n`);
    if (!isRequest) response.end();
  }
  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  return { ...plan, url, requests, sessions, stop };
}

/** Serves a function from a `Request` to a `Response` on loopback, and gives its origin. */
export async function serveFetch(handle) {
  async function serve(request, response) {
    const { method, headers } = request;
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const body = method === 'POST' ? request : undefined;
    const options = { method, headers, body, duplex: 'half', signal: gone.signal };
    // Node's `Request` stops following its signal once it has been collected.
    request.kept = new Request(new URL(request.url, origin), options);
    const reply = await handle(request.kept);
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).flushHeaders();
    Readable.from(reply.body ?? []).pipe(response);
  }
  const http = createServer((request, response) => void serve(request, response));
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => http.close().closeAllConnections());
  const origin = `http://127.0.0.1:${http.address().port}`;
  return { origin, cutConnections: () => http.closeAllConnections() };
}

async function handlerOf(file, speaks) {
  if (speaks === 'legacy') {
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => 'only',
    });
    await shopServer(file, { era: 'legacy' }, announceOn).connect(transport);
    return (request) => transport.handleRequest(request);
  }
  const announce = (list) => handler.notify[`${list}Changed`]();
  const handler = createMcpHandler((context) => shopServer(file, context, announce), {
    legacy: speaks === 'modern' ? 'reject' : 'stateless',
  });
  onTestFinished(() => handler.close());
  return handler.fetch;
}

/** A server on the official SDK that speaks the `legacy` protocol, the `modern` one, or `both`. */
export async function sdkShop(transport, speaks, tools, rest) {
  const plan = fake(tools, rest);
  if (transport === 'stdio') {
    const settings = { command: process.execPath, args: [SDK_CHILD, plan.file, speaks] };
    return { ...plan, settings };
  }
  const { origin, cutConnections } = await serveFetch(await handlerOf(plan.file, speaks));
  return { ...plan, cutConnections, settings: { url: `${origin}/mcp` } };
}

/** Moves the wall clock on, and leaves timers as they are. */
export function passTime(ms) {
  const now = Date.now.bind(Date);
  const passed = vi.isMockFunction(Date.now) ? Date.now.getMockImplementation() : now;
  vi.spyOn(Date, 'now').mockImplementation(() => passed() + ms);
}

export async function connect(servers, options) {
  const connection = await connectMcpServers(servers, options);
  onTestFinished(() => connection.close());
  return connection;
}

/** An agent on a scripted model, with every call allowed unless `options` say otherwise. */
export function agent({ tools }, script, options = {}) {
  const model = scriptedModel(script);
  const runtime = createRuntime({
    journal: memoryJournal(),
    model,
    tools,
    defaultDecision: 'allow',
    ...options,
  });
  const results = () => model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  const run = () => runtime.run({ sessionId: 'test', text: 'Go' });
  return { runtime, model, results, run };
}

/** What the model is told of these calls, made one after another. */
export async function resultsOf(connection, ...calls) {
  const { run, results } = agent(connection, [...calls, 'Done']);
  const { status, failure } = await run();
  if (status !== 'completed') throw new Error(`The run is ${status}: ${failure?.message}`);
  return results();
}
