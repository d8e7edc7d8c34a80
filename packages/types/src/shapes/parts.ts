import { z } from 'zod';
import type { Json } from '../json.ts';

/** A list that its reader must not change. */
export const list = <Item extends z.ZodType>(item: Item): z.ZodReadonly<z.ZodArray<Item>> =>
  z.array(item).readonly();

/** One of these words today. The OpenAPI document allows any, so that a new one breaks no client. */
export const openSet = <const Word extends string>(words: readonly Word[]): z.ZodType<Word> =>
  z
    .string()
    .meta({ description: 'An open set.', examples: [...words] }) as z.ZodType as z.ZodType<Word>;

/** JSON that was checked when it was stored. It is passed through, and described as any value. */
export const stored = <Value = Json>(): z.ZodType<Value> => z.unknown() as z.ZodType<Value>;
