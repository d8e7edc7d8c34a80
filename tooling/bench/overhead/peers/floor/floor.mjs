// The limit: a bare streamed tool loop. No validation, events, retries or cancellation.
import { Pool } from 'undici';
import { DESCRIPTION, PARAMETERS, PROMPT, SYSTEM } from '../../scenario.mjs';

const headers = { 'content-type': 'application/json', authorization: 'Bearer unused' };
const tools = [
  { type: 'function', function: { name: 'add', description: DESCRIPTION, parameters: PARAMETERS } },
];

/** Makes post(body, onBytes), which resolves to the HTTP status once the reply is read. */
function connect({ origin, pathname: path }) {
  const pool = new Pool(origin);
  return (body, onBytes) =>
    new Promise((resolve, reject) => {
      let status;
      pool.dispatch(
        { path, method: 'POST', headers, body },
        {
          onRequestStart() {},
          onResponseStart: (_, statusCode) => void (status = statusCode),
          onResponseData: (_, bytes) => onBytes(bytes),
          onResponseEnd: () => resolve(status),
          onResponseError: (_, error) => reject(error),
        },
      );
    });
}

async function complete(post, model, messages, onText) {
  const decoder = new TextDecoder();
  const calls = [];
  let pending = '';
  let content = '';
  const status = await post(JSON.stringify({ model, messages, tools, stream: true }), (bytes) => {
    pending += decoder.decode(bytes, { stream: true });
    let start = 0;
    for (let end; (end = pending.indexOf('\n\n', start)) >= 0; start = end + 2) {
      const data = pending.slice(start + 'data: '.length, end);
      const delta = data === '[DONE]' ? undefined : JSON.parse(data).choices[0]?.delta;
      if (delta?.content) {
        content += delta.content;
        onText(delta.content);
      }
      for (const { index, id, function: fn } of delta?.tool_calls ?? []) {
        (calls[index] ??= {
          id,
          type: 'function',
          function: { name: fn.name, arguments: '' },
        }).function.arguments += fn.arguments;
      }
    }
    pending = pending.slice(start);
  });
  if (status !== 200) throw new Error(`HTTP ${status}: ${pending}`);
  return { role: 'assistant', content, tool_calls: calls.length ? calls : undefined };
}

/** Returns run(onText, record). `record(kind, value)`, if given, is called at each point a journal would write. */
export async function createLoop({ baseURL, model, add }) {
  const post = connect(new URL(`${baseURL}/chat/completions`));
  return async (onText, record) => {
    const messages = [
      { role: 'system', content: SYSTEM },
      { role: 'user', content: PROMPT },
    ];
    record?.('start', messages);
    for (;;) {
      const message = await complete(post, model, messages, onText);
      if (!message.tool_calls) return record?.('end', message);
      messages.push(message);
      for (const call of message.tool_calls) {
        record?.('call', call);
        const result = {
          role: 'tool',
          tool_call_id: call.id,
          content: await add(JSON.parse(call.function.arguments)),
        };
        record?.('result', result);
        messages.push(result);
      }
    }
  };
}

export async function setup(context) {
  return { run: await createLoop(context) };
}
