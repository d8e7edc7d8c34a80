// An application to be bundled. It runs the parts that its arguments name, and prints their results.
import { readFileSync } from 'node:fs';
import { openaiCompatible } from '@tollgate/adapter-models';
import { backUpJournal, sqliteJournal } from '@tollgate/adapter-sqlite';
import { guard } from '@tollgate/guard';
import { openHost } from '@tollgate/host';
import { createRuntime, defineTool, inProcessEngine, memoryJournal } from '@tollgate/runtime';
import { createHandler } from '@tollgate/server';

const GIF = 'R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=';
const token = 'a'.repeat(32);

const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  input: { type: 'object', properties: { amount: { type: 'number' } }, required: ['amount'] },
  effect: 'external',
  execute: ({ amount }) => `Refunded $${amount}`,
});
const photo = defineTool({
  name: 'photo',
  description: 'Show the parcel',
  input: { type: 'object' },
  effect: 'read',
  async execute(_args, call) {
    const bytes = Buffer.from(GIF, 'base64');
    return (await call.media.writeImage({ bytes, mimeType: 'image/gif' })).width;
  },
});
const policy = [{ tool: 'refund', when: 'args.amount < 100', decision: 'allow' }];

async function withRuntime(journal, use) {
  const model = openaiCompatible({ baseUrl: process.env.BASE_URL, model: 'scripted' });
  const runtime = createRuntime({ model, tools: [refund, photo], policy, journal });
  return use(runtime).finally(() => runtime.close());
}

const parts = {
  call: () =>
    withRuntime(sqliteJournal('journal.db'), async (runtime) => {
      const small = await runtime.call({ tool: 'refund', args: { amount: 5 } });
      const large = await runtime.call({ tool: 'refund', args: { amount: 500 } });
      return [small.output, large.status];
    }),

  turn: () =>
    withRuntime(sqliteJournal('journal.db'), async (runtime) => {
      const { sessionId, finalOutput } = await runtime.run({ text: 'Refund $5' });
      return [finalOutput, (await runtime.verify(sessionId)).ok];
    }),

  backup: async () => (await backUpJournal('journal.db', 'backup.db')).sessions,

  image: () =>
    withRuntime(memoryJournal(), async (runtime) => {
      const { output, message } = await runtime.call({ tool: 'photo', args: {} });
      return output ?? message;
    }),

  handler: () =>
    withRuntime(memoryJournal(), async (runtime) => {
      const tokens = [{ token, caller: 'application', roles: ['run', 'monitor'] }];
      const handler = createHandler({ runtime, engine: inProcessEngine(), tokens });
      const headers = {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
      };
      const ask = (path, init) =>
        handler.fetch(new Request(new URL(path, 'http://localhost'), { headers, ...init }));
      const page = await (await ask('/')).text();
      const paths = [page.match(/<script[^>]* src="([^"]+)"/)[1], '/metrics', '/openapi.json'];
      const replies = await Promise.all(paths.map((path) => ask(path)));
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
      const tools = await (await ask('/mcp', { method: 'POST', body })).text();
      await handler.close();
      return [...replies.map(({ status }) => status), tools.includes('"refund"')];
    }),

  async guard() {
    const gate = guard({ policy });
    const guarded = gate.wrap('refund', ({ amount }) => `Refunded $${amount}`);
    return guarded({ amount: 7 }).finally(() => gate.runtime.close());
  },

  async host() {
    const { runtime } = await openHost({ cwd: process.cwd(), env: process.env });
    const args = { path: 'note.txt', content: 'Hello' };
    await runtime.call({ tool: 'write_file', args }).finally(() => runtime.close());
    return readFileSync('note.txt', 'utf8');
  },

  async modules() {
    const options = { cwd: process.cwd(), env: process.env, config: 'modules.yaml' };
    const { runtime } = await openHost(options);
    return (await runtime.call({ tool: 'greet', args: {} }).finally(() => runtime.close())).output;
  },

  postgres: () => openHost({ cwd: process.cwd(), env: process.env, config: 'postgres.yaml' }),
};

async function main() {
  const results = {};
  for (const name of process.argv.slice(2))
    results[name] = await Promise.resolve()
      .then(parts[name])
      .catch((error) => error.message);
  console.log(JSON.stringify(results));
}

void main();
