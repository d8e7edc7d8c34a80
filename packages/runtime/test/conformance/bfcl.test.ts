import { readFileSync } from 'node:fs';
import { openaiCompatible } from '@tollgate/adapter-models';
import { testData } from '@tollgate/presets/test-data';
import { scriptedModelServer } from '@tollgate/testing';
import { expect, onTestFinished, test } from 'vitest';
import { createRuntime, defineTool, memoryJournal } from '../../src/index.ts';

const read = (name) => readFileSync(testData('bfcl', name), 'utf8');

test('every BFCL call goes through the whole loop to a stub, and exactly the invalid ones are rejected', async () => {
  const cases = read('calls.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const invalid = JSON.parse(read('invalid-calls.json'));
  // JSON Schema lets these two pass, but each has an argument that its function does not take.
  const stray = [
    ['parallel_multiple_12', 'calculate_voltage_difference', 'permeability'],
    ['parallel_multiple_26', 'bank.calculate_balance', 'type'],
  ].map(([id, name, key]) => ({ id, call: 1, name, errors: [{ path: `/${key}` }] }));
  const placeOf = ({ id }) => cases.findIndex((one) => one.id === id);
  const refused = [...invalid, ...stray].sort((one, other) => placeOf(one) - placeOf(other));

  // Like a real model, the script knows a tool only by the name that it has on the wire.
  const server = await scriptedModelServer(({ messages, tools: offered }) => {
    if (messages.length > 1) return 'Done';
    const { tools, calls } = cases.find(({ id }) => id === messages[0].text);
    const wireName = (name) => offered[tools.findIndex((tool) => tool.name === name)].name;
    return { calls: calls.map((call) => ({ name: wireName(call.name), args: call.arguments })) };
  });
  onTestFinished(() => server.close());

  const rejected = [];
  let ranCount = 0;
  for (const { id, tools, calls } of cases) {
    const ran = [];
    const runtime = createRuntime({
      journal: memoryJournal(),
      model: openaiCompatible({ baseUrl: server.baseUrl, model: 'scripted' }),
      policy: [{ decision: 'allow' }],
      // Some arguments are real commands and addresses, so a stub only notes them.
      tools: tools.map(({ name, description, parameters }) =>
        defineTool({
          name,
          description,
          input: parameters,
          effect: 'external',
          execute: (args) => ran.push({ name, arguments: args }),
        }),
      ),
    });
    const { finalOutput, sessionId } = await runtime.run({ text: id });
    const receipts = await runtime.receipts(sessionId);
    await runtime.close();

    expect([finalOutput, receipts.length], id).toEqual(['Done', calls.length]);
    expect(ran, id).toEqual(calls.filter((_, index) => !receipts[index].governance.rejection));
    ranCount += ran.length;
    for (const [call, { tool: name, outcome }] of receipts.entries()) {
      if (outcome.status !== 'success')
        rejected.push({ id, call, name, code: outcome.code, error: outcome.error });
    }
  }

  server.assertDone();
  expect([cases.length, ranCount, invalid.length]).toEqual([374, 702, 20]);
  const fieldOf = ({ path, keyword, message }) =>
    keyword === 'required' ? message.split("'")[1] : path.split('/')[1];
  expect(rejected).toEqual(
    refused.map(({ id, call, name, errors }) => ({
      id,
      call,
      name,
      code: 'schema_validation_failed',
      error: expect.stringContaining(fieldOf(errors[0])),
    })),
  );
  expect(cases.some(({ calls }) => calls.some(({ name }) => name.includes('.')))).toBe(true);
  expect(
    server.requests.flatMap(({ tools }) => tools).filter(({ name }) => name.includes('.')),
  ).toEqual([]);
});
