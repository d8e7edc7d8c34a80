// Prints what today's runtime makes of tools from a library that has a release's packages.
import * as today from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';

const released = await import(process.argv[2]);

const lost = { kind: 'timeout', code: 'bank_late', message: 'No reply.', commit: 'unknown' };

async function outcomesOf({ defineTool }, { toolFailure, PortFailure, Credential }) {
  const handlers = {
    refuse: () => toolFailure('No funds'),
    lose: () => Promise.reject(new PortFailure(lost)),
  };
  const tools = Object.entries(handlers).map(([name, execute]) =>
    defineTool({ name, description: name, input: { type: 'object' }, effect: 'external', execute }),
  );
  const steps = Object.keys(handlers).map((name) => ({ calls: [{ name, args: {} }] }));
  const model = scriptedModel([...steps, 'Done.']);
  const runtime = today.createRuntime({
    journal: today.memoryJournal(),
    model,
    tools,
    policy: [{ when: 'has(args.amount)', decision: 'deny' }],
    defaultDecision: 'allow',
  });
  const authority = { credential: new Credential('secret') };
  const { events } = await runtime.run({ text: 'Go', authority });
  await runtime.close();
  return events.flatMap(({ outcome }) => outcome?.status ?? []).join();
}

console.log(await outcomesOf(released, released));
console.log(await outcomesOf(today, released));
console.log(await outcomesOf(released, today));
