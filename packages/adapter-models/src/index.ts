export { fromAiSdk } from './ai-sdk/from-ai-sdk.ts';
export type { AiSdkOptions } from './ai-sdk/options.ts';
export { openaiCompatible } from './chat/openai-compatible.ts';
export type { OpenaiCompatibleOptions } from './chat/options.ts';
