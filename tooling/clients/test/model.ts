// A scripted model that speaks each client's protocol. It is no language model.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

interface Call {
  readonly name: string;
  /** A text is for a tool that takes no JSON, such as Codex's `apply_patch`. */
  readonly input: object | string;
}

/** Gets what the model was told of its last call, and gives its next. */
export type Step = Call | ((told: string) => Call | Promise<Call>);

const events = (...all) =>
  all.map((one) => `${one.type ? `event: ${one.type}\n` : ''}data: ${JSON.stringify(one)}\n\n`);

const anthropic = {
  results: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => content),
  reply(call, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = call
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted' };
    return events(
      { type: 'message_start', message: { ...message, content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    );
  },
};

function responsesItem(call, id) {
  if (!call)
    return {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: 'Done.' }],
    };
  const { input, ...named } = { ...call, call_id: `call_${id}` };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', ...named, input }
    : { type: 'function_call', ...named, arguments: JSON.stringify(input) };
}

const responses = {
  results: ({ input }) =>
    input.filter(({ type }) => type?.endsWith('_call_output')).map(({ output }) => output),
  reply: (call, id) =>
    events(
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: responsesItem(call, id) },
      { type: 'response.completed', response: { id } },
    ),
};

const google = {
  results: ({ contents }) =>
    contents.flatMap(({ parts }) => parts).flatMap((part) => part.functionResponse?.response ?? []),
  reply(call) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: 'Done.' };
    const content = { role: 'model', parts: [part] };
    return events({ candidates: [{ content, finishReason: 'STOP' }] });
  },
};

const PROTOCOLS = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, google],
] as const;

/** Serves the steps in order, and then ends the turn. `told` is what came of each call. */
export async function startModel(steps: readonly Step[]) {
  const model = { url: '', told: [] as string[], close: () => void server.close() };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [, protocol] = PROTOCOLS.find(([path]) => path.test(request.url)) ?? [];
    if (!protocol) return void response.writeHead(404).end('{}');
    const asked = JSON.parse(body);
    let step: Step | undefined;
    // A request with no tools is a client's own, as for a title.
    if (asked.tools?.length > 0) {
      model.told = protocol
        .results(asked)
        .map((result) => (typeof result === 'string' ? result : JSON.stringify(result)));
      step = steps[model.told.length];
    }
    const call = typeof step === 'function' ? await step(model.told.at(-1) ?? '') : step;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(protocol.reply(call, crypto.randomUUID().replaceAll('-', '')).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}
