import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished, vi } from 'vitest';
import { PATIENTLY, PROGRAM, project } from '../project.ts';

const { resolve } = createRequire(import.meta.url);
const serverOf = (...args) => ({ command: process.execPath, args });

export const SHOP = serverOf(fileURLToPath(new URL('shop-child.js', import.meta.url)));
export const FILES = serverOf(
  resolve('@modelcontextprotocol/server-filesystem/dist/index.js'),
  '.',
);
export const EVERYTHING = serverOf(
  resolve('@modelcontextprotocol/server-everything/dist/index.js'),
);

export const ERAS = ['2025-11-25', '2026-07-28'];
export const PAY = { name: 'shop__pay', arguments: { amount: 5 } };
export const PAID = { content: [{ type: 'text', text: 'Paid 5' }], structuredContent: { paid: 5 } };

export const until = (check) => vi.waitUntil(check, PATIENTLY);
export const textOf = ({ content }) => content.map(({ text }) => text).join('\n');
export const requestIdOf = ({ _meta }) => _meta['tollgate/requestId'];
const tokenOf = (caller) => caller.padEnd(32, '.');

/** The official client of an era, with one way to call a tool. Both check results against schemas. */
async function connected(era, transport, onQuestion) {
  const identity = { name: 'editor', version: '1' };
  const capabilities = onQuestion ? { elicitation: {} } : {};
  const isOlder = era < '2026';
  const client = isOlder
    ? new OlderClient(identity, { capabilities })
    : new Client(identity, { capabilities, versionNegotiation: { mode: { pin: era } } });
  const question = isOlder ? ElicitRequestSchema : 'elicitation/create';
  if (onQuestion) client.setRequestHandler(question, ({ params }) => onQuestion(params));
  onTestFinished(() => client.close());
  await client.connect(transport);
  const { tools } = await client.listTools().catch(() => ({ tools: [] }));
  const call = (params, options?) =>
    isOlder ? client.callTool(params, undefined, options) : client.callTool(params, options);
  return { client, transport, call, tools, names: tools.map(({ name }) => name) };
}

/** A project whose proxy is reached as an editor would: from another folder, by `--config`. */
export function proxied(settings) {
  const whole = { mcpServers: { shop: SHOP }, proxy: { waitSeconds: 0 }, ...settings };
  const work = project({ 'tollgate.yaml': JSON.stringify(whole, undefined, 2) });
  const [command, ...words] = [...PROGRAM, 'proxy', '--config', work.path('tollgate.yaml')];
  const place = { cwd: work.root, env: work.env };
  for (const { tokenEnv, caller } of settings.server?.tokens ?? [])
    work.env[tokenEnv] = tokenOf(caller);

  return {
    ...work,
    ledger: () => (work.has('ledger') ? work.read('ledger').trim().split('\n') : []),
    hold: () => work.write('hold', ''),
    release: () => rmSync(work.path('hold')),
    waiting: async () => (await work.run('approvals', '--json')).json(),

    editor(era, { flags = [], onQuestion } = {}) {
      const args = [...words, ...flags];
      const transport = new StdioClientTransport({ command, args, ...place, stderr: 'pipe' });
      return connected(era, transport, onQuestion);
    },

    /** With no client, for what no client would send or show. */
    raw(wrapper = []) {
      const [program, ...args] = [...wrapper, command, ...words];
      const child = spawn(program, args, { ...place, stdio: ['pipe', 'pipe', 'ignore'] });
      onTestFinished(() => void child.kill('SIGKILL'));
      const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
      async function send(line) {
        child.stdin.write(line);
        child.stdin.write('\n');
        return (await lines.next()).value;
      }
      return { child, send, exited: once(child, 'exit') };
    },

    async serve(port = 0) {
      const args = [...PROGRAM.slice(1), 'serve', '--port', String(port), '--json'];
      const child = spawn(command, args, {
        ...place,
        cwd: work.cwd,
        stdio: ['ignore', 'pipe', 'ignore'],
      });
      onTestFinished(() => void child.kill('SIGKILL'));
      const { url, token } = JSON.parse((await once(child.stdout, 'data')).join());
      const headersOf = (caller) => ({
        authorization: `Bearer ${caller ? tokenOf(caller) : token}`,
      });
      return {
        url,
        child,
        headersOf,
        api: (path, { caller, method } = {}) =>
          fetch(url + path, { method, headers: headersOf(caller) }),
        agent(era, { caller, onQuestion, headers } = {}) {
          const Transport = era < '2026' ? OlderHttp : StreamableHTTPClientTransport;
          const requestInit = { headers: { ...headersOf(caller), ...headers } };
          return connected(era, new Transport(new URL('/mcp', url), { requestInit }), onQuestion);
        },
      };
    },
  };
}
