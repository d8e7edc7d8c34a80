// The refund job in the AI SDK, on a scripted model. Run it, approve the request with
// `tollgate approve`, and run it again. With --unguarded it is the agent as it was before.
import { guard } from '@tollgate/guard';
import { generateText, isStepCount, tool } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { getOrder, isGuarded, nextMove, Order, pay, Refund } from './guard/shop.ts';

const model = new MockLanguageModelV4({
  async doGenerate({ prompt }) {
    const results = prompt
      .flatMap((message) => (message.role === 'tool' ? message.content : []))
      .map((part) =>
        part.type === 'tool-result' && 'value' in part.output ? part.output.value : '',
      );
    const move = nextMove(results);
    const isAnswer = typeof move === 'string';
    return {
      content: [
        isAnswer
          ? { type: 'text', text: move }
          : {
              type: 'tool-call',
              toolCallId: move.id,
              toolName: move.name,
              input: JSON.stringify(move.args),
            },
      ],
      finishReason: { unified: isAnswer ? 'stop' : 'tool-calls', raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

const tools = {
  get_order: tool({ description: 'Read an order', inputSchema: Order, execute: getOrder }),
  refund: tool({ description: 'Refund an order', inputSchema: Refund, execute: pay }),
};

const gate = guard({
  policy: [
    { tool: 'refund', decision: 'allow' },
    { tool: 'refund', when: 'args.amount > 100', decision: 'ask' },
  ],
  overrides: { get_order: { effect: 'read' } },
});
const guarded = gate.aiSdk(tools, { sessionId: 'ticket-7', attributes: { customer: 'c_42' } });

const { text, staticToolResults } = await generateText({
  model,
  prompt: 'Refund order 7',
  tools: isGuarded ? guarded : tools,
  stopWhen: isStepCount(10),
});
console.log(text);
for (const result of staticToolResults)
  if (result.toolName === 'get_order') console.log(`The order was for $${result.output.total}.`);
await gate.runtime.close();
