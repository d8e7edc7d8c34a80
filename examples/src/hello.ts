import { openaiCompatible } from '@tollgate/adapter-models';
import { createRuntime } from '@tollgate/runtime';

const baseUrl = process.env.BASE_URL ?? 'http://127.0.0.1:11434/v1';
const runtime = createRuntime({ model: openaiCompatible({ baseUrl, model: 'qwen3' }) });
const result = await runtime.run({ text: 'Say hello' });
console.log(result.finalOutput ?? result.failure?.message);
