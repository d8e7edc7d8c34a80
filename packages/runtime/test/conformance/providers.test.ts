import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { fromAiSdk } from '@tollgate/adapter-models';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { testData } from '@tollgate/presets/test-data';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createRuntime, defineTool } from '../../src/index.ts';

/** For each API: its model, a plain answer, and where signatures are in a response and a request. */
const APIS = {
  anthropic: {
    connect: (settings) => createAnthropic(settings)('claude-sonnet-4-5'),
    answer: 'text.jsonl',
    received: (event) => event.delta?.signature ?? event.content_block?.data,
    sent: ({ messages }) =>
      messages.flatMap(({ content }) => content).map((block) => block.signature ?? block.data),
  },
  gemini: {
    connect: (settings) => createGoogleGenerativeAI(settings)('gemini-3-pro-preview'),
    answer: 'text.jsonl',
    received: (event) => event.candidates?.[0].content?.parts?.map((part) => part.thoughtSignature),
    sent: ({ contents }) =>
      contents.flatMap(({ parts }) => parts).map((part) => part.thoughtSignature),
  },
  'openai-responses': {
    connect: (settings) => createOpenAI(settings).responses('gpt-5'),
    answer: 'openai-text.jsonl',
    received: ({ type, item }) => type === 'response.output_item.done' && item.encrypted_content,
    sent: ({ input }) => input.map((item) => item.encrypted_content),
  },
};

describe.each(Object.entries(APIS))('%s', (api, { connect, answer, received, sent }) => {
  const read = (name) => readFileSync(join(testData('provider-streams', api), name), 'utf8');
  const linesOf = (name) => read(name).split('\n').filter(Boolean);
  const signed = Object.entries(JSON.parse(read('expected.json'))).filter(([, e]) => e.signatures);

  /** A runtime that shares nothing with the last but the database. */
  function start(folder, recording, toolCalls, instructions = 'Be brief.') {
    const bodies = [];
    const fetch = async (_url, { body }) => {
      bodies.push(JSON.parse(body));
      const events = linesOf(recording).map((line) => `data: ${line}\n\n`);
      return new Response(events.join(''), { headers: { 'content-type': 'text/event-stream' } });
    };
    const names = [...new Set(toolCalls.map(({ name }) => name))];
    const runtime = createRuntime({
      model: fromAiSdk(connect({ baseURL: 'http://127.0.0.1/v1', apiKey: 'test', fetch })),
      instructions,
      tools: names.map((name) =>
        defineTool({
          name,
          description: 'A tool',
          input: { type: 'object' },
          effect: 'external',
          execute: () => 'ok',
        }),
      ),
      policy: names.map((tool) => ({ tool, decision: 'ask' })),
      journal: sqliteJournal(join(folder, 'journal.db')),
    });
    return { runtime, bodies };
  }

  /** Plays a recording, restarts, goes on, and gives the signatures in the next request. */
  async function afterRestart(recording, { toolCalls }, instructions) {
    const folder = mkdtempSync(join(tmpdir(), 'tollgate-providers-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const before = start(folder, recording, toolCalls).runtime;
    const first = await before.run({ sessionId: 'one', text: 'Hello' });
    await before.close();
    expect(first.status).toBe(toolCalls.length > 0 ? 'waiting' : 'completed');

    const { runtime, bodies } = start(folder, answer, toolCalls, instructions);
    let result =
      toolCalls.length > 0 ? first : await runtime.run({ sessionId: 'one', text: 'More' });
    while (result.status === 'waiting') {
      for (const { id } of result.waiting) await runtime.approve(id, { by: 'tester' });
      result = await runtime.resume('one');
    }
    await runtime.close();
    expect(result.status).toBe('completed');
    expect(bodies).toHaveLength(1);
    return sent(bodies[0]).filter(Boolean);
  }

  it.each(signed)('sends the signatures of %s intact after a restart', async (name, expected) => {
    const signatures = linesOf(name)
      .flatMap((line) => received(JSON.parse(line)))
      .filter(Boolean);
    expect(signatures).toHaveLength(expected.signatures);
    expect(await afterRestart(name, expected)).toEqual(signatures);
  });

  it('sends none after a restart with other instructions', async () => {
    const [name, expected] = signed.find(([, { toolCalls }]) => toolCalls.length === 1);
    const placeholders = api === 'gemini' ? ['skip_thought_signature_validator'] : [];
    expect(await afterRestart(name, expected, 'Be kind.')).toEqual(placeholders);
  });
});
