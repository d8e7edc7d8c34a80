import { toolResult } from '@tollgate/runtime';
import { expect, test } from 'vitest';
import { agent, call, sequence, statesOf, tool, toolOf, world } from './world.ts';

const CODES = Array.from({ length: 3000 }, (_, index) => `GIFT-${index}`).join('\n');
const issueAndSend = sequence(
  tool('issue', 'issue'),
  tool('mail', 'send', { text: { node: 'issue' } }),
);

test("a binding gets a long result whole, without the tool's note to a model", async () => {
  const issue = toolOf('issue', 'external', () => toolResult(CODES, { followUp: 'Mail them.' }));
  const { run, sent } = world({ tools: [issue] });
  await run(issueAndSend);
  expect(sent[0] === CODES).toBe(true);
});

test('a result that is too long to store fails its step, and no part is passed on', async () => {
  const { run, sent } = world({ tools: [toolOf('issue', 'external', () => 'x'.repeat(5e6))] });
  expect(statesOf(await run(issueAndSend))).toMatchObject({ issue: 'automation_result_invalid' });
  expect(sent).toEqual([]);
});

test('an agent step can read the rest of a result, with no grant for that', async () => {
  const recall = ({ messages }) =>
    call('recall_result', { id: /with the id ([\w-]+)/.exec(messages.at(-1).text)[1] });
  const { run, model } = world({
    tools: [toolOf('issue', 'external', () => CODES)],
    script: [call('issue'), recall, 'Done.'],
    policy: [{ tool: 'recall_result', decision: 'allow' }],
  });
  await run(agent('clerk', { tools: { issue: 'required' } }));
  expect(model.requests.at(-1).messages.at(-1).text).toContain('GIFT-1500\n');
});
