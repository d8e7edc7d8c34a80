import { PortFailure } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import { parseOption } from '@tollgate/types/internal';
import type {
  FastifyBaseLogger,
  FastifyError,
  FastifyReply,
  FastifyRequest,
  FastifySchemaCompiler,
} from 'fastify';
import { z } from 'zod';

/** The one shape of an error. */
export const ErrorEnvelope = z
  .object({ error: z.object({ code: z.string(), message: z.string() }) })
  .meta({ id: 'Error', description: '`code` is stable, and an open set.' });

/** The first that matches a code decides. */
const STATUS_BY_CODE: readonly (readonly [RegExp, number])[] = [
  [/^unauthenticated$/, 401],
  [/^(role_required|approver_not_qualified)$/, 403],
  [/^(rate_limited|too_many_.*|inbox_(busy|full))$/, 429],
  [/^(.*_unavailable|journal_locked|claim_lost|runtime_.*|model_not_configured)$/, 503],
  [/^journal_/, 500],
  [/^automation_(not_granted|daily_limit_reached)$/, 409],
  [/_not_found$/, 404],
  [/^(.*_(conflict|mismatch|finished)|session_.*)$/, 409],
  [/^(.*_(invalid|unsupported)|tool_image_.*)$/, 400],
];

/** Fastify's own refusals, reworded where its message gives no advice. */
const REFUSAL_BY_STATUS: Partial<Record<number, Partial<Refusal>>> = {
  413: { code: 'body_too_large' },
  415: {
    code: 'media_type_unsupported',
    message: 'Send the body as JSON, with the header "Content-Type: application/json".',
  },
};

/** An error as a caller is told of it. */
interface Refusal {
  readonly status: number;
  readonly code: string;
  readonly message: string;
}

/** What no caller should read goes to the log, under the request's id. */
export function refusalOf(error: unknown, log: FastifyBaseLogger): Refusal {
  if (error instanceof TollgateError) {
    const { code, message } = error;
    const status = STATUS_BY_CODE.find(([pattern]) => pattern.test(code))?.[1] ?? 500;
    if (status < 500) return { status, code, message };
    log[status === 500 ? 'error' : 'warn']({ code }, message);
    // A store's own words may name its files or its address.
    const isInternal = error instanceof PortFailure;
    return { status, code, message: isInternal ? 'The server cannot do this now.' : message };
  }
  const { statusCode: status = 500, message = '' } = (error ?? {}) as Partial<FastifyError>;
  if (status < 500)
    return { status, code: 'request_invalid', message, ...REFUSAL_BY_STATUS[status] };
  log.error({ err: error }, 'A request failed.');
  return { status: 500, code: 'internal', message: "Something failed. See the server's log." };
}

export function sendError(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const { status, code, message } = refusalOf(error, request.log);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if ((status === 429 || status === 503) && !reply.hasHeader('retry-after')) {
    reply.header('retry-after', 1);
  }
  void reply.status(status).send({ error: { code, message } });
}

/** Checks a part of a request, and words a fault as the runtime would. No body counts as `{}`. */
export const validatorCompiler: FastifySchemaCompiler<z.ZodType> =
  ({ schema }) =>
  (data: unknown) => {
    try {
      return { value: parseOption(schema, data ?? {}, 'request_invalid', []) };
    } catch (error) {
      return { error: error as Error };
    }
  };
