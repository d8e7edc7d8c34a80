import { join } from 'node:path';

/** Together these take 800 MB, so `pnpm install` leaves them out. */
export const VERSIONS = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@google/gemini-cli': '0.72.0',
  '@openai/codex': '0.177.4',
};

export const INSTALLED = join(import.meta.dirname, '../node_modules/.cache/clients');
