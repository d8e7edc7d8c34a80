// A server on the official SDK, which tests reach over HTTP and start as a program.
import { appendFileSync, readFileSync } from 'node:fs';
import { inputRequired, ProtocolError, Server } from '@modelcontextprotocol/server';

const QUESTION = {
  message: 'Which card?',
  requestedSchema: { type: 'object', properties: { card: { type: 'string' } } },
};

const text = (value) => ({ content: [{ type: 'text', text: value }] });

/** By the plan in a file. It logs what it is asked, and `announce` tells of a changed list. */
export function shopServer(planFile, { era }, announce) {
  const plan = () => JSON.parse(readFileSync(planFile, 'utf8'));
  const log = (entry) => appendFileSync(`${planFile}.log`, `${JSON.stringify(entry)}\n`);
  const { listChanged = true, ttlMs } = plan();
  const lists = { tools: { listChanged }, resources: { listChanged }, prompts: { listChanged } };
  const server = new Server(
    { name: 'shop', version: '1' },
    { capabilities: { ...lists, completions: {} }, instructions: 'Be kind.' },
  );
  const handle = (method, handler) =>
    server.setRequestHandler(method, ({ params }, context) => {
      log({ method, params, era, headers: Object.fromEntries(context.http?.req?.headers ?? []) });
      return handler(params, context.mcpReq);
    });

  async function ask({ inputResponses, send }, then) {
    if (era !== 'modern')
      return then(await send({ method: 'elicitation/create', params: QUESTION }));
    if (inputResponses) return then(inputResponses.card);
    return inputRequired({ inputRequests: { card: inputRequired.elicit(QUESTION) } });
  }

  const TOOLS = {
    ask: (_args, request) => ask(request, (answer) => text(JSON.stringify(answer))),
    ask_then_refuse: (_args, request) =>
      ask(request, () => Promise.reject(new ProtocolError(-32602, 'No such card'))),
    announce: async ({ list }) => (await announce(list, server), text('Announced')),
    async work(_args, { _meta: { progressToken }, notify, signal }) {
      const params = { progressToken, progress: 1, total: 2, message: 'Half' };
      await notify({ method: 'notifications/progress', params });
      if (!signal.aborted)
        await new Promise((resolve) => signal.addEventListener('abort', resolve));
      log({ method: 'stopped' });
      return text('Stopped');
    },
  };
  handle('tools/list', () => ({ tools: plan().tools, ttlMs }));
  handle(
    'tools/call',
    ({ name, arguments: args }, request) => TOOLS[name]?.(args, request) ?? text('Paid'),
  );
  handle('resources/list', (params) =>
    params?.cursor
      ? { resources: [{ uri: 'shop://b', name: 'b' }] }
      : { resources: [{ uri: 'shop://a', name: 'a' }], nextCursor: 'more' },
  );
  handle('resources/templates/list', () => ({
    resourceTemplates: [{ uriTemplate: 'shop://{id}', name: 'order' }],
  }));
  handle('resources/read', ({ uri }) => {
    if (uri !== 'shop://a') throw new ProtocolError(-32602, `Nothing at ${uri}`);
    return { contents: [{ uri, text: plan().resource }] };
  });
  handle('prompts/list', () => ({ prompts: [{ name: 'greet' }] }));
  handle('prompts/get', (_params, request) =>
    ask(request, ({ action }) => ({
      messages: [{ role: 'user', content: text(action).content[0] }],
    })),
  );
  handle('completion/complete', () => ({ completion: { values: ['7'] } }));
  return server;
}

/** Announces on a server's own connection. */
export const announceOn = (list, server) =>
  server.notification({ method: `notifications/${list}/list_changed` });
