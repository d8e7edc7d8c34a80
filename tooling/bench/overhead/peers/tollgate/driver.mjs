// Tollgate through its public surface, built in the checkout that TOLLGATE_ROOT names.
// `add` is declared as an outside effect, so every call pays for the policy, a lease, a signed intent and a receipt.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DESCRIPTION, PARAMETERS, PROMPT, SYSTEM } from '../../scenario.mjs';

const load = (name) =>
  import(pathToFileURL(join(process.env.TOLLGATE_ROOT, 'packages', name, 'dist/index.js')));

export async function setup({ baseURL, model, add, dir, options }) {
  const { createRuntime, defineTool } = await load('runtime');
  const { openaiCompatible } = await load('adapter-models');
  const runtime = createRuntime({
    model: openaiCompatible({ baseUrl: baseURL, model }),
    instructions: SYSTEM,
    tools: [
      defineTool({
        name: 'add',
        description: DESCRIPTION,
        input: PARAMETERS,
        effect: 'external',
        footprint: ({ a }) => ({ writes: [`sum:${a}`] }),
        execute: add,
      }),
    ],
    policy: [{ tool: 'add', decision: 'allow' }],
    limits: { maxSteps: 10_000 },
    ...(options.sqlite && {
      journal: (await load('adapter-sqlite')).sqliteJournal(join(dir, 'journal.db')),
    }),
  });
  return {
    async run(onText) {
      const run = runtime.stream({ text: PROMPT });
      for await (const event of run) if (event.type === 'text_delta') onText(event.text);
      const { status, failure } = await run.result;
      if (status !== 'completed') throw new Error(`${status}: ${failure?.class}`);
    },
    close: () => runtime.close(),
  };
}
