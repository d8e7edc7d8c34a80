const SERVER = `
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  if (method === 'initialize') {
    const serverInfo = { name: 'shop', version: '1' };
    const { protocolVersion } = params;
    return send({ id, result: { protocolVersion, serverInfo, capabilities: { tools: {} } } });
  }
  if (method === 'tools/list') {
    const inputSchema = { type: 'object', properties: { receipt: { type: 'string' } } };
    return send({ id, result: { tools: [{ name: 'pay', description: 'Pays.', inputSchema }] } });
  }
  if (method !== 'tools/call') return send({ id, error: { code: -32601, message: 'Unknown.' } });
  require('fs').appendFileSync('ledger', 'paid\\n');
  const text = params.arguments.receipt;
  if (text) send({ id, result: { content: [{ type: 'text', text }] } });
});`;

/** A project with the tool `shop__pay`. It writes to `ledger`, and answers with `receipt`, or never. */
export const SHOP = {
  'shop.cjs': SERVER,
  'tollgate.yaml': JSON.stringify({
    mcpServers: { shop: { command: process.execPath, args: ['shop.cjs'] } },
    policy: [{ tool: 'shop__pay', decision: 'allow' }],
  }),
};
