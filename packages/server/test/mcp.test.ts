import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { defineTool } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { PICTURE, service, tokenOf, until } from './service.ts';

const chart = defineTool({
  name: 'chart',
  description: 'Draw a chart',
  input: z.object({}),
  effect: 'read',
  async execute(_, { media }) {
    await media.writeImage({ bytes: PICTURE, mimeType: 'image/png' });
    return { bars: 1 };
  },
});

it("offers a program's own tools at /mcp, and holds a call until it is approved", async () => {
  const tools = [chart, ...Object.values(builtinTools)];
  const { server, refunds, lead } = await service([], { runtime: { tools } });
  const client = new Client({ name: 'agent', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${tokenOf('runner')}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }),
  );
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools).toMatchObject([
    { name: 'refund', inputSchema: { required: ['order', 'amount'] } },
    { name: 'chart', annotations: { readOnlyHint: true } },
  ]);
  expect((await client.callTool({ name: 'chart' })).content).toMatchObject([
    { text: '{"bars":1}' },
    { type: 'image', mimeType: 'image/png' },
  ]);

  const calling = client.callTool({ name: 'refund', arguments: { order: '7', amount: 250 } });
  const id = await until(async () => (await lead.get('/v1/requests')).items[0].id);
  await lead.post(`/v1/requests/${id}/approve`);
  expect((await calling).content).toEqual([{ type: 'text', text: 'Refunded 250' }]);
  expect(refunds).toHaveLength(1);
});
