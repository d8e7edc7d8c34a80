import { isJsonObject, quoteNumbers, restoreNumbers } from '@tollgate/types/internal';
import type { JsonObject } from '@tollgate/types';
import { z } from 'zod';

const TERMS = new Set([
  'name',
  'title',
  'description',
  'inputSchema',
  'outputSchema',
  'annotations',
]);

const hint = z.boolean().nullish().catch(undefined);

/** The parts of a listed tool that are used. Servers write `null` for much that they leave out. */
export const Definition = z.object({
  name: z.string().min(1),
  title: z.string().nullish(),
  description: z.string().nullish(),
  inputSchema: z.custom<JsonObject>(isJsonObject, 'must be a JSON Schema object'),
  annotations: z
    .object({
      readOnlyHint: hint,
      destructiveHint: hint,
      idempotentHint: hint,
      openWorldHint: hint,
    })
    .nullish(),
  execution: z.object({ taskSupport: z.string().nullish() }).nullish(),
});
export type Definition = z.infer<typeof Definition>;

/** The name of a listed tool, however faulty the rest of it is. */
export function nameOf(listed: unknown): string {
  return isJsonObject(listed) && typeof listed.name === 'string' ? listed.name : '';
}

/** What a listed tool tells a model or a client of itself. A change to this makes it another tool. */
export function termsOf(listed: unknown): JsonObject {
  const terms = Object.entries(isJsonObject(listed) ? listed : {});
  return Object.fromEntries(terms.filter(([key, value]) => TERMS.has(key) && value !== null));
}

/** The same in a form that is alike in every process: its long numbers are strings of digits. */
export function storableTermsOf(listed: unknown): JsonObject {
  return JSON.parse(quoteNumbers(restoreNumbers(JSON.stringify(termsOf(listed))))) as JsonObject;
}
