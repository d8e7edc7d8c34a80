// LangGraph with its SQLite checkpointer and durability: 'sync'.
//   options.full   PRAGMA synchronous=FULL (as shipped it is NORMAL: commits are not fsynced)
//   options.delta  a hand-built graph on the experimental MessagesDeltaValue, which stores deltas, not whole histories
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { MessagesDeltaValue, START, StateGraph, StateSchema } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, SystemMessage, tool } from 'langchain';
import { z } from 'zod';
import { DESCRIPTION, PROMPT, SYSTEM } from '../../scenario.mjs';

function deltaGraph(llm, tools, checkpointer) {
  const [bound, system] = [llm.bindTools(tools), new SystemMessage(SYSTEM)];
  return new StateGraph(new StateSchema({ messages: MessagesDeltaValue }))
    .addNode('model', async ({ messages }) => ({
      messages: [await bound.invoke([system, ...messages])],
    }))
    .addNode('tools', new ToolNode(tools))
    .addEdge(START, 'model')
    .addConditionalEdges('model', toolsCondition)
    .addEdge('tools', 'model')
    .compile({ checkpointer });
}

export async function setup({ baseURL, model, add, dir, options }) {
  const checkpointer = SqliteSaver.fromConnString(join(dir, 'checkpoints.db'));
  if (options.full) checkpointer.db.pragma('synchronous=FULL');
  const llm = new ChatOpenAI({
    model,
    apiKey: 'unused',
    maxRetries: 0,
    useResponsesApi: false,
    configuration: { baseURL },
  });
  const tools = [
    tool(add, {
      name: 'add',
      description: DESCRIPTION,
      schema: z.object({ a: z.number(), b: z.number() }),
    }),
  ];
  const agent = options.delta
    ? deltaGraph(llm, tools, checkpointer)
    : createAgent({ model: llm, tools, systemPrompt: SYSTEM, checkpointer });
  return {
    async run(onText) {
      const config = {
        streamMode: 'messages',
        recursionLimit: 2000,
        durability: 'sync',
        configurable: { thread_id: randomUUID() },
      };
      const stream = await agent.stream({ messages: [{ role: 'user', content: PROMPT }] }, config);
      for await (const [message] of stream)
        if (message.type === 'ai' && message.content) onText(message.content);
    },
    close() {
      const level = checkpointer.db.pragma('synchronous', { simple: true });
      if (level !== (options.full ? 2 : 1))
        throw new Error(`unexpected PRAGMA synchronous: ${level}`);
      checkpointer.db.close();
    },
  };
}
