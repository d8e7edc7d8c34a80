import { appendFileSync, readFileSync } from 'node:fs';

/** A message as JSON. A plan writes a number that no double holds as a text, after a `#`. */
export const wireOf = (message) => JSON.stringify(message).replace(/"#([\d.]+)"/g, '$1');

/**
 * A server's answer to one message, by the plan in a file, which a test may change meanwhile. A
 * tool's `does` is the result to send, or one of `die`, `hang`, `throw` and `echo`.
 */
export function answer(planFile, message, die) {
  const { id, method, params } = message;
  const { tools, pageSize = 100, endless, onUnknown } = JSON.parse(readFileSync(planFile, 'utf8'));
  appendFileSync(`${planFile}.log`, `${JSON.stringify({ ...message, pid: process.pid })}\n`);
  const reply = (result) => ({ jsonrpc: '2.0', id, result });
  if (method === 'initialize') {
    const { protocolVersion } = params;
    const serverInfo = { name: 'fake', version: '1' };
    return reply({ protocolVersion, serverInfo, capabilities: { tools: {} } });
  }
  if (method === 'tools/list') {
    const start = Number(params?.cursor ?? 0);
    const end = start + pageSize;
    const nextCursor = endless || end < tools.length ? String(end) : undefined;
    return reply({ tools: tools.slice(start, end), nextCursor });
  }
  if (method !== 'tools/call') {
    if (id === undefined || onUnknown === 'ignore') return undefined;
    if (onUnknown === 'die') return void die();
    return { jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } };
  }
  const { does = 'echo', error } = tools.find((tool) => tool?.name === params.name);
  if (does === 'die') return void die();
  if (does === 'hang') return undefined;
  if (does === 'throw') return { jsonrpc: '2.0', id, error };
  if (does !== 'echo') return reply(does);
  return reply({ content: [{ type: 'text', text: JSON.stringify(params.arguments) }] });
}
