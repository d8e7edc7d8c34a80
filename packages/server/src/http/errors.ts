import { PortFailure } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { Exchange } from './exchange.ts';

/** The one shape of an error. */
export const ErrorEnvelope = z
  .object({ error: z.object({ code: z.string(), message: z.string() }) })
  .meta({ id: 'Error', description: '`code` is stable, and an open set.' });

/** The first that matches a code decides. */
const STATUS_BY_CODE: readonly (readonly [RegExp, number])[] = [
  [/^unauthenticated$/, 401],
  [/^body_too_large$/, 413],
  [/^media_type_unsupported$/, 415],
  [/^(role_required|approver_not_qualified)$/, 403],
  [/^(rate_limited|too_many_.*|inbox_(busy|full))$/, 429],
  [/^(.*_unavailable|journal_locked|claim_lost|runtime_.*|model_not_configured)$/, 503],
  [/^journal_/, 500],
  [/^automation_(not_granted|daily_limit_reached)$/, 409],
  [/_not_found$/, 404],
  [/^(.*_(conflict|mismatch|finished)|session_.*)$/, 409],
  [/^(.*_(invalid|unsupported)|tool_image_.*)$/, 400],
];

export const routeNotFound = (): TollgateError =>
  new TollgateError('route_not_found', 'There is no such route. See /openapi.json.');

/** An error as a caller is told of it. */
interface Refusal {
  readonly status: number;
  readonly code: string;
  readonly message: string;
}

/** What no caller should read goes to the log, under the request's id. */
export function refusalOf(error: unknown, log: Logger): Refusal {
  if (error instanceof TollgateError) {
    const { code, message } = error;
    const status = STATUS_BY_CODE.find(([pattern]) => pattern.test(code))?.[1] ?? 500;
    if (status < 500) return { status, code, message };
    log[status === 500 ? 'error' : 'warn']({ code }, message);
    // A store's own words may name its files or its address.
    const isInternal = error instanceof PortFailure;
    return { status, code, message: isInternal ? 'The server cannot do this now.' : message };
  }
  log.error({ err: error }, 'A request failed.');
  return { status: 500, code: 'internal', message: "Something failed. See the server's log." };
}

export function refuse(exchange: Exchange, error: unknown): Response {
  const { status, code, message } = refusalOf(error, exchange.log);
  if (status === 401) exchange.headers['www-authenticate'] = 'Bearer';
  if (status === 429 || status === 503) exchange.headers['retry-after'] ??= '1';
  return exchange.json(status, { error: { code, message } });
}
