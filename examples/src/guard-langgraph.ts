// The refund job in LangGraph, on a scripted model. Run it, approve the request with
// `tollgate approve`, and run it again. With --unguarded it is the agent as it was before.
import { AIMessage, ToolMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { guard } from '@tollgate/guard';
import { getOrder, isGuarded, nextMove, Order, pay, Refund } from './guard/shop.ts';

function model({ messages }: typeof MessagesAnnotation.State): typeof MessagesAnnotation.Update {
  const results = messages.filter((one) => ToolMessage.isInstance(one)).map(({ text }) => text);
  const move = nextMove(results);
  return { messages: [new AIMessage(typeof move === 'string' ? move : { tool_calls: [move] })] };
}

const tools = [
  tool(getOrder, { name: 'get_order', description: 'Read an order', schema: Order }),
  tool(pay, { name: 'refund', description: 'Refund an order', schema: Refund }),
];

const gate = guard({
  policy: [
    { tool: 'refund', decision: 'allow' },
    { tool: 'refund', when: 'args.amount > 100', decision: 'ask' },
  ],
  overrides: { get_order: { effect: 'read' } },
});
const guarded = gate.langchain(tools, (config) => ({ sessionId: config.configurable?.thread_id }));

const graph = new StateGraph(MessagesAnnotation)
  .addNode('model', model)
  .addNode('tools', new ToolNode(isGuarded ? guarded : tools))
  .addEdge(START, 'model')
  .addConditionalEdges('model', toolsCondition)
  .addEdge('tools', 'model')
  .compile();
const { messages } = await graph.invoke(
  { messages: ['Refund order 7'] },
  { configurable: { thread_id: 'ticket-7' } },
);
console.log(messages.at(-1)?.text);
await gate.runtime.close();
