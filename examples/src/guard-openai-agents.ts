// The refund job in OpenAI Agents, on a scripted model. Run it, approve the request with
// `tollgate approve`, and run it again. With --unguarded it is the agent as it was before.
import { Agent, Runner, tool } from '@openai/agents';
import {
  assistantMessage,
  functionCall,
  modelResponder,
  ScriptedModel,
} from '@openai/agents/testing';
import { guard } from '@tollgate/guard';
import { getOrder, isGuarded, nextMove, Order, pay, Refund } from './guard/shop.ts';

const step = modelResponder(({ request: { input } }) => {
  const results = (typeof input === 'string' ? [] : input)
    .flatMap((item) => (item.type === 'function_call_result' ? [item.output] : []))
    .map((output) => (typeof output === 'object' && 'text' in output ? output.text : output));
  const move = nextMove(results);
  if (typeof move === 'string') return [assistantMessage(move)];
  return [functionCall(move.name, move.args, { callId: move.id })];
});
const model = new ScriptedModel(Array.from({ length: 10 }, () => step));

interface Ticket {
  readonly id: string;
}

const tools = [
  tool<typeof Order, Ticket>({
    name: 'get_order',
    description: 'Read an order',
    parameters: Order,
    execute: getOrder,
  }),
  tool<typeof Refund, Ticket>({
    name: 'refund',
    description: 'Refund an order',
    parameters: Refund,
    execute: pay,
  }),
];

const gate = guard({
  policy: [
    { tool: 'refund', decision: 'allow' },
    { tool: 'refund', when: 'args.amount > 100', decision: 'ask' },
  ],
  overrides: { get_order: { effect: 'read' } },
});
const guarded = gate.openaiAgents(tools, ({ context }) => ({ sessionId: context.id }));

const agent = new Agent<Ticket>({ name: 'Support', model, tools: isGuarded ? guarded : tools });
const runner = new Runner({ tracingDisabled: true });
const { finalOutput } = await runner.run(agent, 'Refund order 7', { context: { id: 'ticket-7' } });
console.log(finalOutput);
await gate.runtime.close();
