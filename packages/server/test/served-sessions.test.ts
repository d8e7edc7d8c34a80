import { createRuntime, defineTool, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { servedSessions } from '../src/index.ts';

const DEPLOY = { calls: [{ name: 'deploy', args: {} }] };

function served(tool, options) {
  const clock = { time: 0 };
  const deploy = defineTool({
    name: 'deploy',
    description: 'Deploy',
    input: z.object({}),
    effect: 'external',
    execute: () => 'ok',
    ...tool,
  });
  const runtime = createRuntime({
    journal: memoryJournal(),
    tools: [deploy],
    now: () => clock.time,
    ...options,
  });
  onTestFinished(() => runtime.close());
  const advancer = servedSessions(runtime);
  async function sweepAt(time) {
    clock.time = time;
    for await (const sessionId of advancer.due()) await advancer.advance(sessionId);
  }
  return { runtime, sweepAt };
}

it("asks again about a tenant's subagent's action", async () => {
  const answers = [{ outcome: 'running' }, { outcome: 'happened' }];
  const tool = {
    timeoutMs: 1,
    execute: () => new Promise(() => {}),
    reconcile: () => answers.shift(),
  };
  const { runtime, sweepAt } = served(tool, {
    model: scriptedModel([
      { calls: [{ name: 'delegate', args: { agent: 'ops', task: 'Go' } }] },
      'Done.',
    ]),
    agents: { ops: { model: scriptedModel([DEPLOY, 'Deployed.']) } },
    policy: [{ decision: 'allow' }],
  });
  await runtime.submit({ sessionId: '@acme:s', text: 'Go', authority: { tenant: 'acme' } });
  for (const time of [0, 10_000, 12_000]) await sweepAt(time);
  expect((await runtime.status('@acme:s')).finalOutput).toBe('Done.');
});

it("keeps the deadlines of a session that is no tenant's, and does not run it", async () => {
  const model = scriptedModel([DEPLOY]);
  const policy = [{ decision: 'ask', escalate: { after: '1s', role: 'manager' }, expiresIn: '3s' }];
  const { runtime, sweepAt } = served({}, { model, policy });
  await runtime.run({ sessionId: 'own', text: 'Go' });
  for (const time of [1000, 2000, 3000]) await sweepAt(time);
  expect((await runtime.events('own')).slice(-2)).toMatchObject([
    { type: 'request_escalated', time: 1000 },
    { type: 'request_expired', time: 3000 },
  ]);
});
