import { createRuntime } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';

const task = { agent: 'researcher', task: 'Find the refund terms' };
const model = scriptedModel([
  { calls: [{ name: 'delegate', args: task }] },
  'Refunds are allowed for 30 days.',
  'You are in time for a refund.',
]);

const runtime = createRuntime({
  model,
  agents: {
    researcher: {
      description: 'Looks things up, and changes nothing',
      instructions: 'Answer from the files, briefly.',
      capabilities: { effects: ['read'], readPaths: ['handbook'] },
    },
  },
  policy: [{ tool: 'delegate', decision: 'allow' }],
  limits: { maxSteps: 20, maxTokens: 200_000 },
});
console.log((await runtime.run({ text: 'Can I still get a refund?' })).finalOutput);
