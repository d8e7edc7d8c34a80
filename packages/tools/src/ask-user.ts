import { defineTool } from '@tollgate/toolset';
import { z } from 'zod';
import { serviceOf } from './services.ts';

/** Puts a question to the user. The run waits, holding nothing, until it is answered. */
export const askUser = defineTool({
  name: 'ask_user',
  description:
    'Ask the user one question and wait for the answer. Use it only for what you cannot find out.',
  input: z.strictObject({ question: z.string().min(1) }),
  effect: 'interact',
  origin: 'builtin',
  footprint: () => ({}),
  recovery: 'rerun',
  execute: ({ question }, call) => serviceOf(call, 'interaction').ask(question),
});
