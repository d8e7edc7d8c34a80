import { openaiCompatible } from '@tollgate/adapter-models';
import { createRuntime } from '@tollgate/runtime';
import { z } from 'zod';

const baseUrl = process.env.BASE_URL ?? 'http://127.0.0.1:11434/v1';
const runtime = createRuntime({ model: openaiCompatible({ baseUrl, model: 'qwen3' }) });

const run = runtime.stream({
  text: 'Classify this ticket',
  quotes: [{ label: 'ticket', text: 'I was charged twice!' }],
  output: z.object({ topic: z.enum(['billing', 'delivery']), urgent: z.boolean() }),
});
for await (const event of run) if (event.type === 'text_delta') process.stderr.write(event.text);
const { output } = await run.result;
console.log(output?.topic.toUpperCase());
