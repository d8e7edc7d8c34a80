// Each real framework on a scripted model, whose script is a list of steps, each a list of calls.
import { AIMessage, ToolMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { tool as langchainTool } from '@langchain/core/tools';
import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { Agent, Runner, tool as openaiTool } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { generateText, isStepCount, jsonSchema, tool as sdkTool } from 'ai';
import { convertArrayToReadableStream, MockLanguageModelV4 } from 'ai/test';
import { createAgent } from 'langchain';

let calls = 0;
const withIds = (steps) =>
  steps.map((step) => step.map((call) => ({ id: `c${++calls}`, ...call })));
const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

export function sdkModel(steps = []) {
  const left = withIds(steps);
  function respond() {
    const step = left.shift();
    const content = (step ?? []).map(({ id, name, args }) => ({
      type: 'tool-call',
      toolCallId: id,
      toolName: name,
      input: textOf(args),
    }));
    const finishReason = { unified: step ? 'tool-calls' : 'stop' };
    return { content, finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  }
  return new MockLanguageModelV4({
    doGenerate: async () => respond(),
    async doStream() {
      const { content, ...end } = respond();
      return { stream: convertArrayToReadableStream([...content, { type: 'finish', ...end }]) };
    },
  });
}

/** The results that an AI SDK model was last sent. */
export const sdkOutputs = (model) =>
  [...model.doGenerateCalls, ...model.doStreamCalls]
    .at(-1)
    .prompt.flatMap(({ role, content }) => (role === 'tool' ? content : []))
    .map(({ output }) => output);

export function openaiAgent(tools, steps = []) {
  const script = withIds(steps).map((step) =>
    step.map(({ id, name, args, namespace }) =>
      functionCall(name, args, { callId: id, namespace }),
    ),
  );
  const model = new ScriptedModel([...script, [assistantMessage('Done')]]);
  return new Agent({ name: 'desk', model, tools });
}

export const openaiRunner = new Runner({ tracingDisabled: true });

export const openaiOutputs = ({ history }) =>
  history
    .filter(({ type }) => type === 'function_call_result')
    .map(({ output }) => output.text ?? output);

/** LangChain's models parse a call's arguments themselves. */
const parsed = (steps) =>
  withIds(steps).map((step) =>
    step.map((call) => ({ ...call, args: JSON.parse(textOf(call.args)) })),
  );

export function graphOf(tools, steps, options) {
  const left = parsed(steps);
  return new StateGraph(MessagesAnnotation)
    .addNode('model', () => ({ messages: [new AIMessage({ tool_calls: left.shift() ?? [] })] }))
    .addNode('tools', new ToolNode(tools))
    .addEdge(START, 'model')
    .addConditionalEdges('model', toolsCondition)
    .addEdge('tools', 'model')
    .compile(options);
}

export function langchainAgent(tools, steps, options) {
  const model = fakeModel();
  for (const step of parsed(steps)) model.respondWithTools(step);
  return createAgent({ model: model.respond(new AIMessage('Done')), tools, ...options });
}

export const toolMessages = ({ messages }) => messages.filter((one) => ToolMessage.isInstance(one));

const inLangchain = (name, agentOf) => ({
  name,
  wrap: (gate, schema, execute, scope) =>
    gate.langchain([langchainTool(execute, { name: 'refund', description: 'Pay', schema })], scope),
  async run(tools, steps, signal) {
    const state = await agentOf(tools, steps).invoke({ messages: ['Go'] }, { signal });
    return toolMessages(state).map(({ content }) => textOf(content));
  },
  signalOf: (config) => config.signal,
  descriptionOf: ([tool]) => tool.description,
});

/** `wrap` guards a tool named `refund`. `run` gives what the model was told of each call. */
export const FRAMEWORKS = [
  {
    name: 'the AI SDK',
    wrap(gate, schema, execute, scope) {
      const inputSchema = '~standard' in schema ? schema : jsonSchema(schema);
      return gate.aiSdk({ refund: sdkTool({ description: 'Pay', inputSchema, execute }) }, scope);
    },
    async run(tools, steps, abortSignal) {
      const model = sdkModel(steps);
      await generateText({ model, tools, prompt: 'Go', stopWhen: isStepCount(9), abortSignal });
      return sdkOutputs(model).map(({ value }) => textOf(value));
    },
    signalOf: (options) => options.abortSignal,
    descriptionOf: (tools) => tools.refund.description,
  },
  {
    name: 'OpenAI Agents',
    wrap(gate, parameters, execute, scope) {
      const strict = '~standard' in parameters;
      const definition = { name: 'refund', description: 'Pay', parameters, strict, execute };
      return gate.openaiAgents([openaiTool(definition)], scope);
    },
    run: async (tools, steps, signal) =>
      openaiOutputs(await openaiRunner.run(openaiAgent(tools, steps), 'Go', { signal })),
    signalOf: (_context, details) => details.signal,
    descriptionOf: ([tool]) => tool.description,
  },
  inLangchain('LangGraph', graphOf),
  inLangchain('LangChain', langchainAgent),
];
