// An MCP server whose one tool answers at once. Given a command, it forwards to that server instead.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const [command, ...args] = process.argv.slice(2);
const upstream = command === undefined ? undefined : new Client({ name: 'plain', version: '1' });
await upstream?.connect(new StdioClientTransport({ command: command ?? '', args }));
process.stdin.on('end', () => void upstream?.close());

const inputSchema = {
  type: 'object' as const,
  properties: { invoice: { type: 'string' }, amount: { type: 'number' } },
  required: ['invoice', 'amount'],
};

serveStdio(() => {
  const bench = new McpServer({ name: 'bench', version: '1' });
  const { server } = bench;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'pay', inputSchema }] }));
  server.setRequestHandler(
    'tools/call',
    ({ params }) =>
      upstream?.request({ method: 'tools/call', params }) ?? {
        content: [{ type: 'text', text: 'paid' }],
      },
  );
  return bench;
});
