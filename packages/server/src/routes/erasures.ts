import { eraseFor } from '@tollgate/host/internal/callers';
import { Erasure } from '@tollgate/types/internal/shapes';
import { z } from 'zod';
import { route } from '../http/route.ts';
import { GivenAttributes } from './shapes.ts';

/** Erasing a person, within the caller's tenant. */
export const erasureRoutes = [
  route({
    method: 'post',
    path: '/v1/erasures',
    access: ['erase'],
    summary: "Erase the sessions that have all these attributes, or one session, with subagents'",
    // A `dryRun` that was put here by mistake must not be passed over.
    query: z.strictObject({}),
    body: z.strictObject({
      attributes: GivenAttributes.describe("Each is matched by its value's text.").optional(),
      sessionId: z
        .string()
        .optional()
        .describe("A session's name or id, or an automation's run's id."),
      dryRun: z.boolean().optional().describe('Says what would happen, and changes nothing.'),
    }),
    responses: { 200: Erasure },
    handler: ({ caller, body, exchange }, { runtime }) =>
      exchange.outlast(eraseFor(runtime, caller, body)),
  }),
];
