export { openaiCompatible } from './chat/openai-compatible.ts';
export type { OpenaiCompatibleOptions } from './chat/options.ts';
