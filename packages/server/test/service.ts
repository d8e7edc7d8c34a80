import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime, defineTool, inProcessEngine, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { servedSessions, startServer } from '../src/index.ts';

const EVERY_ROLE = ['run', 'approve', 'audit', 'monitor', 'correct', 'erase', 'operate'];
const PEOPLE = {
  lead: { tenant: 'acme', roles: EVERY_ROLE },
  treasurer: { tenant: 'acme', roles: ['approve', 'finance'] },
  runner: { tenant: 'acme', roles: ['run'] },
  // This tenant's name starts with the other's.
  outsider: { tenant: 'acme-2', roles: EVERY_ROLE },
  operator: { roles: ['operate'] },
  ...Object.fromEntries(
    [...EVERY_ROLE, 'chat'].map((role) => [`only-${role}`, { tenant: 'acme', roles: [role] }]),
  ),
};

export const tokenOf = (caller) => caller.padEnd(32, '.');
export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });
export const call = (name, args) => ({ calls: [{ name, args }] });
export const REFUND = call('refund', { order: '7', amount: 250 });

export const DAILY_POLICY = [
  { tool: 'refund', decision: 'allow' },
  {
    name: 'daily',
    tool: 'refund',
    limit: { sum: 'args.amount', per: 'attributes.customer', within: '24h', max: 500 },
    decision: 'ask',
  },
];

export const PICTURE = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

/** A step of a script that waits until the test lets it go. */
export function held(step) {
  let release, reach;
  const released = new Promise((resolve) => (release = resolve));
  const reached = new Promise((resolve) => (reach = resolve));
  return { release, reached, step: () => (reach(), released.then(() => step)) };
}

/** A tool that fails in a way that proves nothing. */
export const failing = (more) =>
  defineTool({
    name: 'pay',
    description: 'Pay',
    input: z.object({}),
    effect: 'external',
    execute: () => Promise.reject(new Error('No field "id"')),
    ...more,
  });

/** The items of each page of a list. `path` has a query. */
export async function everyPage(client, path) {
  const pages = [await client.get(path)];
  while (pages.at(-1).next) pages.push(await client.get(`${path}&after=${pages.at(-1).next}`));
  return pages.map(({ items }) => items);
}

/** A folder that goes when the test ends. */
export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-server-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A journal whose log cannot be read, which is what `/readyz` tries. */
export function unreadableJournal(errorOf) {
  const journal = memoryJournal();
  vi.spyOn(journal.log, 'head').mockImplementation(() => Promise.reject(errorOf()));
  return journal;
}

export async function* framesOf(response) {
  const text = response.body.pipeThrough(new TextDecoderStream());
  for await (const { id, event, data } of text.pipeThrough(new EventSourceParserStream())) {
    yield { id: id && Number(id), name: event, event: JSON.parse(data) };
  }
}

export async function allFrames(response) {
  const frames = [];
  for await (const frame of framesOf(response)) frames.push(frame);
  return frames;
}

export function clientOf(url, token, always?) {
  const open = (path, { body, headers, method = body ? 'POST' : 'GET', signal } = {}) =>
    fetch(url + path, {
      method,
      signal,
      body: typeof body === 'object' ? JSON.stringify(body) : body,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { 'content-type': 'application/json' }),
        ...always,
        ...headers,
      },
    });
  async function send(path, options) {
    const response = await open(path, options);
    const isJson = response.headers.get('content-type')?.includes('json');
    const body = isJson ? await response.json() : await response.text();
    return { status: response.status, headers: response.headers, body, code: body.error?.code };
  }
  const get = async (path) => (await send(path)).body;
  const post = (path, body = {}, key?) =>
    send(path, { body, headers: key && { 'idempotency-key': key } });
  const reach = (id, status) =>
    until(async () => {
      const execution = await get(`/v1/executions/${id}`);
      if (execution.status !== status) throw new Error(JSON.stringify(execution));
      return execution;
    });
  const run = async (status, body = { text: 'Go' }, path = '/v1/executions') =>
    reach((await post(path, body)).body.id, status);
  return { open, send, get, post, reach, run };
}

const onAnyPort = (options) => startServer({ port: 0, ...options });

/** A server on a scripted model, with a tool that needs approval. */
export async function service(
  script,
  { runtime: options, works = true, start = onAnyPort, ...settings } = {},
) {
  const refunds = [];
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ order: z.string(), amount: z.number() }),
    effect: 'external',
    execute: (args) => (refunds.push(args), `Refunded ${args.amount}`),
  });
  const model = scriptedModel(script);
  const tools = [refund, ...(options?.tools ?? [])];
  const runtime = createRuntime({ model, journal: memoryJournal(), ...options, tools });
  const engine = inProcessEngine({ sweepIntervalMs: 60_000 });
  const logs = [];
  const server = await start({
    runtime,
    engine,
    log: { write: (line) => logs.push(line) },
    tokens: Object.entries(PEOPLE).map(([caller, rest]) => ({
      token: tokenOf(caller),
      caller,
      ...rest,
    })),
    ...settings,
  });
  if (works) await engine.work(servedSessions(runtime));
  onTestFinished(async () => {
    await Promise.all([engine.close(), runtime.close()]);
    await server.close();
  });
  const as = (caller) => clientOf(server.url, caller && tokenOf(caller));
  return { server, runtime, engine, model, refunds, logs, as, lead: as('lead') };
}
