import {
  AttributesOption,
  Failure,
  Outcome,
  parseOption,
  Preview,
  Principal,
  Usage,
} from '@tollgate/types/internal';
import type { Json } from '@tollgate/types';
import { z } from 'zod';

export const list = <Item extends z.ZodType>(item: Item): z.ZodReadonly<z.ZodArray<Item>> =>
  z.array(item).readonly();

/** A body has been through JSON already, so all that can be wrong is that the value is missing. */
export const AnyJson = z.custom<Json>((value) => value !== undefined, 'must be given');

/** As they are stored and shown. */
export const Attributes = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));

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

export const ById = z.object({ id: z.string() });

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

export const EVENT_STREAM = {
  description: 'Server-sent events. Each `data` is one JSON value.',
  content: { 'text/event-stream': { schema: z.string() } },
};

export const Speaker = Principal.omit({ authenticated: true });

export const OpenRequest = z
  .object({
    id: z.string(),
    sessionId: z.string(),
    kind: z.string().describe('approval, question or unknown_outcome. An open set.'),
    callId: z.string(),
    agent: z.string(),
    tool: z.string(),
    args: z.unknown(),
    footprint: z.object({ reads: list(z.string()), writes: list(z.string()) }),
    openedAt: z.number(),
    caller: z.string().optional(),
    speakers: list(Speaker).optional(),
    attributes: Attributes.optional(),
    requesters: list(z.string())
      .optional()
      .describe('Among several callers, these cannot approve or settle it.'),
    repeats: z.number(),
    retryOf: z.string().optional(),
    reason: z.string().optional(),
    preview: Preview.optional().describe('Only for the roles approve and audit.'),
    rules: list(z.string()).optional(),
    approvers: list(Principal).optional(),
    needs: list(
      z.object({
        approvers: z.number(),
        role: z.string().optional(),
        selfApproval: z.boolean().optional(),
      }),
    ).optional(),
    question: z.string().optional(),
    idempotencyKey: z.string().optional(),
    evidence: Outcome.optional(),
  })
  .meta({ id: 'Request' });

export const Accepted = z.object({ id: z.string(), sessionId: z.string(), turnId: z.string() });

export const Execution = Accepted.extend({
  status: z.enum(['running', 'waiting', 'completed', 'failed']),
  finalOutput: z.string().optional(),
  output: z.unknown().optional(),
  failure: Failure.optional(),
  waiting: list(OpenRequest).optional(),
  usage: Usage.optional(),
  cost: z.number().optional(),
  missingPrices: list(z.string()).optional(),
  finishedAt: z.number().optional(),
}).meta({ id: 'Execution' });
