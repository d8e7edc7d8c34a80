// How long input past a stated limit takes to refuse, and how compiling a schema grows with its size.
import { createRuntime, inProcessEngine, memoryJournal } from '@tollgate/runtime';
import type { RunRequest } from '@tollgate/runtime';
import { startServer } from '@tollgate/server';
import { scriptedModel } from '@tollgate/testing';
import { median } from './workload.ts';

const SAMPLES = 15;
const TOKEN = 'benchmark'.padEnd(32, '.');

const runtime = createRuntime({ model: scriptedModel([]) });
const flood = Array<never>(1_300_000).fill({} as never);
const fields = (count: number, schema: (index: number) => object): object =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, schema(index)]));

async function report(name: string, work: (sample: number) => Promise<string>): Promise<void> {
  const times: number[] = [];
  let said = '';
  for (let sample = 0; sample < SAMPLES; sample++) {
    const before = process.cpuUsage();
    said = await work(sample);
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
  }
  console.log(`${median(times).toFixed(1).padStart(7)} ms of CPU  ${name}: ${said}`);
}

async function refusalOf(request: RunRequest): Promise<string> {
  const { failure } = await runtime.run({ text: 'Go', ...request });
  if (failure?.class !== 'preflight') throw new Error('The request was not refused.');
  return failure.message ?? '';
}

const doubling = fields(30, (index) => ({
  allOf: Array(2).fill({ $ref: `#/$defs/f${index + 1}` }),
}));
const REFUSED: Record<string, RunRequest> = {
  '1.3 million messages': { context: flood },
  '1.3 million quotes': { quotes: flood },
  '1.3 million events': { runtimeContext: flood },
  'An enum of 1.3 million': { output: { enum: flood } },
  'References that double 30 times': {
    output: { $defs: { ...doubling, f30: {} }, $ref: '#/$defs/f0' },
  },
  '6,000 fields': { output: { properties: fields(6000, () => ({ type: 'string' })) } },
};
for (const [name, request] of Object.entries(REFUSED)) await report(name, () => refusalOf(request));

for (const count of [300, 600, 1200, 2400]) {
  await report(`A record of ${count} fields, used ${count} times`, async (sample) => {
    const output = {
      // Compiled schemas are kept by their text.
      title: `Sample ${sample}`,
      $defs: { record: { type: 'object', properties: fields(count, () => ({ type: 'string' })) } },
      properties: fields(count, () => ({ $ref: '#/$defs/record' })),
    };
    await runtime.submit({ text: 'Go', output });
    return 'compiled and submitted';
  });
}

const server = await startServer({
  runtime: createRuntime({ model: scriptedModel([]), journal: memoryJournal() }),
  engine: inProcessEngine(),
  port: 0,
  logLevel: 'silent',
  tokens: [{ token: TOKEN, caller: 'benchmark', roles: ['run'] }],
});
async function post(body: Buffer): Promise<string> {
  const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
  const response = await fetch(`${server.url}/v1/executions`, { method: 'POST', headers, body });
  return ((await response.json()) as { error: { message: string } }).error.message;
}
const flooded = Buffer.from(JSON.stringify({ text: 'Go', context: flood }));
const plain = Buffer.from(JSON.stringify({ txet: 'x'.repeat(flooded.length) }));
await report('Over HTTP, 1.3 million messages', () => post(flooded));
await report('Over HTTP, as many bytes of one text', () => post(plain));
await server.close();
await runtime.close();
console.log(`Peak memory: ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB.`);
