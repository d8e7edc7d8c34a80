import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { callTo, configurationFor } from './model.ts';

const order = { type: 'string', description: 'Its number' };
const amount = { type: 'number', maximum: 100, default: 5 };

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'shop', version: '1' },
  }),
  'tools/list': () => ({
    tools: [
      { name: 'find_order', inputSchema: { type: 'object', properties: { order } } },
      {
        name: 'refund',
        description: 'Refund an order',
        inputSchema: { type: 'object', properties: { order, amount }, required: ['order'] },
      },
    ],
  }),
};

/** Serves the tools of the manual's remote MCP server, and loses each call's reply. Gives its URL. */
export async function startShop() {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'tools/call') return response.destroy();
    const result = RESULTS[method]?.(params);
    const reply = result ? { result } : { error: { code: -32601, message: 'No such method' } };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

/** A task whose outcome stays unknown, under `configurationWithShop`. */
export const IN_DOUBT = callTo('shop__refund', { order: '7' });

export async function configurationWithShop(model) {
  const policy = 'policy: [{ tool: shop__refund, decision: allow }]';
  return `${configurationFor(model)}mcpServers: { shop: { url: "${await startShop()}" } }\n${policy}\n`;
}
