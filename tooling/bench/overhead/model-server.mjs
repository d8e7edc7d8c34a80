// A scripted, stateless OpenAI-compatible /v1/chat/completions on 127.0.0.1. Prints its port.
// Raw TCP and memoised replies keep it cheap. Each SSE event is one HTTP chunk; a reply is one write.
// Every request must carry the whole history with every tool result right, or it gets a 400.
import { createServer } from 'node:net';
import { callArgs, finalTokens, parseScenario, toolResult } from './scenario.mjs';

const cache = new Map();
const memo = (key, make) => cache.get(key) ?? cache.set(key, make()).get(key);
const textOf = (content) =>
  typeof content === 'string' ? content : content.map((p) => p.text).join('');
const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };

function loadScenario(model) {
  const s = parseScenario(model);
  s.calls = Array.from({ length: s.toolCalls }, (_, i) => ({
    id: `call_${i}`,
    args: JSON.stringify(callArgs(i)),
    result: toolResult(callArgs(i), s.resultBytes),
  }));
  return s;
}

/** Checks the history and returns the round it has reached. */
function roundOf({ messages, tools }, s) {
  if (s.toolCalls && tools?.[0]?.function.name !== 'add')
    throw new Error('the add tool was not offered');
  let asked = 0;
  const answered = new Set();
  for (const m of messages) {
    for (const call of m.tool_calls ?? []) {
      const want = s.calls[asked++];
      if (call.id !== want?.id || call.function.arguments !== want.args)
        throw new Error(`wrong call ${call.id}`);
    }
    if (m.role !== 'tool') continue;
    const i = Number(m.tool_call_id.slice('call_'.length));
    if (!(i < asked) || answered.has(i)) throw new Error(`unexpected result for ${m.tool_call_id}`);
    const [got, want] = [textOf(m.content), s.calls[i].result];
    if (got !== want && got !== `"${want}"`)
      throw new Error(`wrong result for ${m.tool_call_id}: ${got.slice(0, 80)}`);
    answered.add(i);
  }
  if (answered.size !== asked || asked % s.width) throw new Error('tool results are missing');
  return asked / s.width;
}

function json(status, value) {
  const body = JSON.stringify(value);
  return `HTTP/1.1 ${status}\r\ncontent-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

function render(model, s, round, stream) {
  const calls = s.calls.slice(round * s.width, (round + 1) * s.width);
  const finish_reason = calls.length ? 'tool_calls' : 'stop';
  const head = { id: `chatcmpl-${round}`, created: 1700000000, model };
  const wire = (id, args) => ({ id, type: 'function', function: { name: 'add', arguments: args } });
  if (!stream) {
    const message = calls.length
      ? { role: 'assistant', content: null, tool_calls: calls.map((c) => wire(c.id, c.args)) }
      : { role: 'assistant', content: finalTokens(s).join('') };
    return json('200 OK', {
      ...head,
      object: 'chat.completion',
      choices: [{ index: 0, message, finish_reason }],
      usage,
    });
  }
  const deltas = calls.length
    ? calls.flatMap(({ id, args }, index) => [
        { tool_calls: [{ index, ...wire(id, '') }] },
        ...[args.slice(0, 5), args.slice(5, 12), args.slice(12)].map((part) => ({
          tool_calls: [{ index, function: { arguments: part } }],
        })),
      ])
    : finalTokens(s).map((content) => ({ content }));
  const event = (fields) => JSON.stringify({ ...head, object: 'chat.completion.chunk', ...fields });
  const choice = (delta, finish_reason = null) =>
    event({ choices: [{ index: 0, delta, finish_reason }] });
  const chunks = [
    choice({ role: 'assistant' }),
    ...deltas.map((d) => choice(d)),
    choice({}, finish_reason),
    event({ choices: [], usage }),
    '[DONE]',
  ]
    .map((data) => `data: ${data}\n\n`)
    .map((text) => `${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n`);
  return `HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\nkeep-alive: timeout=600\r\n\r\n${chunks.join('')}0\r\n\r\n`;
}

function reply(header, body) {
  if (!header.startsWith('POST /v1/chat/completions '))
    return json('404 Not Found', { error: { message: 'not found' } });
  try {
    const request = JSON.parse(body);
    const { model, stream = false } = request;
    const s = memo(model, () => loadScenario(model));
    const round = roundOf(request, s);
    return memo(`${model}/${round}/${stream}`, () => Buffer.from(render(model, s, round, stream)));
  } catch (error) {
    return json('400 Bad Request', { error: { message: error.message } });
  }
}

const server = createServer({ noDelay: true }, (socket) => {
  let buffer = Buffer.alloc(0);
  socket.on('error', () => socket.destroy());
  socket.on('data', (data) => {
    buffer = buffer.length ? Buffer.concat([buffer, data]) : data;
    for (let split; (split = buffer.indexOf('\r\n\r\n')) >= 0;) {
      const header = buffer.toString('latin1', 0, split);
      const end = split + 4 + Number(/^content-length: *(\d+)/im.exec(header)?.[1] ?? 0);
      if (buffer.length < end) return;
      socket.write(reply(header, buffer.toString('utf8', split + 4, end)));
      buffer = buffer.subarray(end);
    }
  });
});
server.listen({ host: '127.0.0.1', port: 0, backlog: 2048 }, () =>
  console.log(server.address().port),
);
process.on('disconnect', () => process.exit()); // when forked, end with the parent
