import type { Json } from '@tollgate/types';
import { AttributesOption, listOf, MAX_ITEMS, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';

/** A body has been through JSON already, so all that can be wrong is that the value is missing. */
export const AnyJson = z.custom<Json>((value) => value !== undefined, 'must be given');

/** As a request gives them. The runtime's own check cannot be read off, so its limits are stated. */
export const GivenAttributes = z
  .unknown()
  .transform((given) => parseOption(AttributesOption, given, 'request_invalid', ['attributes']))
  .meta({
    description:
      'What the application says of the session. A later request may add keys. To change one is a 409, `attribute_conflict`.',
    type: 'object',
    maxProperties: 32,
    propertyNames: {
      pattern: '^[A-Za-z][\\w.-]{0,63}$',
      not: { enum: ['constructor', 'prototype'] },
    },
    additionalProperties: { type: ['string', 'number', 'boolean'], maxLength: 256 },
  });

const Attachment = z
  .strictObject({
    data: z.base64('must be base64'),
    mimeType: z.string().optional(),
    name: z.string().optional(),
  })
  .transform(({ data, ...file }) => ({ ...file, bytes: Buffer.from(data, 'base64') }));

export const Attachments = listOf(Attachment, MAX_ITEMS.attachments);

export const Keyed = z.object({
  'idempotency-key': z
    .string()
    .regex(/^[!-~]{1,200}$/, 'must be 1 to 200 ASCII characters, with no spaces')
    .optional()
    .describe('Makes it harmless to send the request again.'),
});

export const Resuming = z.object({
  'last-event-id': z
    .string()
    .regex(/^\d{0,15}$/, 'must be the id of an event')
    .optional(),
});

export const Paging = z.strictObject({
  after: z.string().optional().describe('The `next` of the page before.'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

export const pageOf = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodOptional<z.ZodString> }> =>
  z.object({ items: z.array(item), next: z.string().optional() });

export const Stored = z.object({}).describe('It is stored, and will be acted on.');

export const FILE = { description: 'Its bytes.', content: { '*/*': { schema: z.unknown() } } };

export const EVENT_STREAM = {
  description: 'Server-sent events. Each `data` is one JSON value.',
  content: { 'text/event-stream': { schema: z.string() } },
};
