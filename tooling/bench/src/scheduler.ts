// One step of many calls, through the whole loop on the memory journal.
import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { instantModel, median, pay, payment } from './workload.ts';

const SAMPLES = 7;

async function stepMs(calls: number, invoices: number): Promise<number> {
  const step = Array.from({ length: calls }, (_, index) => payment(String(index % invoices), 1));
  const runtime = createRuntime({
    model: instantModel(({ messages }) => (messages.length === 1 ? step : 'Done.')),
    tools: [pay],
    journal: memoryJournal(),
    policy: [{ decision: 'allow' }],
    limits: { contextWindowTokens: 10_000_000 },
  });
  const startedAt = performance.now();
  const { events } = await runtime.run({ text: 'Pay them all' });
  const elapsedMs = performance.now() - startedAt;
  const paid = events.filter(({ type }) => type === 'call_finished').length;
  if (paid !== calls) throw new Error(`Only ${paid} of ${calls} calls ran.`);
  return elapsedMs;
}

await stepMs(2000, 10);
for (const [shape, invoices] of [
  ['no conflicts', Infinity],
  ['ten chains', 10],
  ['one chain', 1],
] as const) {
  const figures = [];
  for (const calls of [100, 1000, 4000]) {
    const samples = [];
    for (let sample = 0; sample < SAMPLES; sample++) samples.push(await stepMs(calls, invoices));
    figures.push(`${calls} calls: ${(median(samples) / calls).toFixed(3)}`);
  }
  console.log(`${shape}, ms a call. ${figures.join(', ')}`);
}
