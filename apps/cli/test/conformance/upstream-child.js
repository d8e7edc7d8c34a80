// The tools, resources and prompts that the conformance suite asks a server for.
import { setTimeout as sleep } from 'node:timers/promises';
import { inputRequired, ResourceNotFoundError, Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const text = (words) => ({ type: 'text', text: words });
const image = { type: 'image', mimeType: 'image/png', data: PNG };
const embedded = (uri) => ({
  type: 'resource',
  resource: { uri, mimeType: 'text/plain', text: 'Inside' },
});
const giving =
  (...content) =>
  () => ({ content });
const saying = (...parts) => ({ messages: parts.map((content) => ({ role: 'user', content })) });
const string = { type: 'string' };
const choices = [{ const: 'a', title: 'A' }];

/** Asks each question in a round of its own. */
const asking =
  (questions, result = { content: [text('state-ok')] }) =>
  (_, request) => {
    const done = Number(request.requestState() ?? 0);
    const [key, properties] = Object.entries(questions)[done] ?? [];
    if (!key) return result;
    const question = inputRequired.elicit({
      message: key,
      requestedSchema: { type: 'object', properties },
    });
    return inputRequired({ inputRequests: { [key]: question }, requestState: String(done + 1) });
  };

const TOOLS = {
  test_simple_text: giving(text('Plain')),
  test_logging_tool: giving(text('Nothing logged')),
  test_image_content: giving(image),
  test_audio_content: giving({ type: 'audio', mimeType: 'audio/wav', data: 'UklGRg==' }),
  test_embedded_resource: giving(embedded('test://embedded-resource')),
  test_multiple_content_types: giving(text('Three'), image, embedded('test://mixed')),
  test_error_handling: () => ({ content: [text('It failed')], isError: true }),
  async test_tool_with_progress(_, { _meta: { progressToken }, notify }) {
    for (const progress of [0, 50, 100]) {
      await notify({
        method: 'notifications/progress',
        params: { progressToken, progress, total: 100 },
      });
      await sleep(50);
    }
    return { content: [text('Done')] };
  },
  test_elicitation: asking({ user: { username: string, email: string } }),
  test_streaming_elicitation: asking({ user: { name: string } }),
  test_elicitation_sep1034_defaults: asking({
    defaults: {
      name: { ...string, default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { ...string, enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    },
  }),
  test_elicitation_sep1330_enums: asking({
    enums: {
      untitledSingle: { ...string, enum: ['a'] },
      titledSingle: { ...string, oneOf: choices },
      legacyEnum: { ...string, enum: ['a'], enumNames: ['A'] },
      untitledMulti: { type: 'array', items: { ...string, enum: ['a'] } },
      titledMulti: { type: 'array', items: { anyOf: choices } },
    },
  }),
  test_input_required_result_elicitation: asking({ user_name: { name: string } }),
  test_input_required_result_request_state: asking({ confirm: { ok: { type: 'boolean' } } }),
  test_input_required_result_tampered_state: asking({ confirm: { ok: { type: 'boolean' } } }),
  test_input_required_result_multi_round: asking({
    step1: { name: string },
    step2: { color: string },
  }),
  test_headers: giving(text('Seen')),
  json_schema_2020_12_tool: giving(text('Seen')),
};

const SCHEMAS = {
  test_headers: { properties: { region: { ...string, 'x-mcp-header': 'Region' } } },
  json_schema_2020_12_tool: {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    $defs: { address: { $anchor: 'addressDef', type: 'object' } },
    properties: { address: { $ref: '#/$defs/address' }, phone: string, email: string },
    allOf: [{ anyOf: [{ required: ['phone'] }, { required: ['email'] }] }],
    if: { required: ['address'] },
    then: { required: ['phone'] },
    else: { required: ['email'] },
    additionalProperties: false,
  },
};

const PROMPTS = {
  test_simple_prompt: () => saying(text('Plain')),
  test_prompt_with_arguments: ({ arg1, arg2 }) => saying(text(`${arg1} and ${arg2}`)),
  test_prompt_with_embedded_resource: ({ resourceUri }) => saying(embedded(resourceUri)),
  test_prompt_with_image: () => saying(image),
  test_input_required_result_prompt: asking(
    { user_context: { context: string } },
    saying(text('Thanks')),
  ),
};

const RESOURCES = {
  'test://static-text': { mimeType: 'text/plain', text: 'Plain' },
  'test://static-binary': { mimeType: 'image/png', blob: PNG },
  'test://template/123/data': { mimeType: 'application/json', text: '{"id":"123"}' },
};

const named = (name) => ({ name, description: `About ${name}` });

const HANDLERS = {
  'tools/list': () => ({
    tools: Object.keys(TOOLS).map((name) => ({
      ...named(name),
      inputSchema: { type: 'object', ...SCHEMAS[name] },
    })),
  }),
  'tools/call': (params, request) => TOOLS[params.name](params.arguments, request),
  'prompts/list': () => ({ prompts: Object.keys(PROMPTS).map(named) }),
  'prompts/get': (params, request) => PROMPTS[params.name](params.arguments, request),
  'resources/list': () => ({
    resources: Object.keys(RESOURCES).map((uri) => ({ ...named(uri), uri })),
  }),
  'resources/templates/list': () => ({
    resourceTemplates: [{ ...named('data'), uriTemplate: 'test://template/{id}/data' }],
  }),
  'resources/read'({ uri }) {
    if (!RESOURCES[uri]) throw new ResourceNotFoundError(uri);
    return { contents: [{ uri, ...RESOURCES[uri] }] };
  },
  'completion/complete': () => ({ completion: { values: ['tested'] } }),
};

serveStdio(() => {
  const capabilities = { tools: {}, prompts: {}, resources: {}, completions: {} };
  const server = new Server({ name: 'upstream', version: '1' }, { capabilities });
  for (const [method, handle] of Object.entries(HANDLERS))
    server.setRequestHandler(method, ({ params }, { mcpReq }) => handle(params, mcpReq));
  return server;
});
