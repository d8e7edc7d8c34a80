import { PortFailure } from '@tollgate/ports';
import type { FailureKind } from '@tollgate/ports';
import { kindOf } from '@tollgate/types/internal';

interface Particulars {
  readonly retryable?: boolean;
  /** A workspace's own reason, which its codes do not show. */
  readonly kind?: FailureKind;
  readonly retryAfter?: string;
}

/** An error reply. Clients take a 4xx other than 408 and 409 to mean that nothing has changed. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string;
  readonly particulars: Particulars;

  constructor(status: number, code: string, message: string, particulars: Particulars = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.particulars = particulars;
  }
}

export const invalid = (message: string): Refusal => new Refusal(400, 'INVALID_REQUEST', message);
export const unauthenticated = (message: string): Refusal =>
  new Refusal(401, 'UNAUTHENTICATED', message);
export const forbidden = (message: string): Refusal => new Refusal(403, 'FORBIDDEN', message);
export const notFound = (message: string): Refusal => new Refusal(404, 'NOT_FOUND', message);
export const conflict = (message: string): Refusal => new Refusal(409, 'CONFLICT', message);
export const tooLarge = (message: string): Refusal =>
  new Refusal(413, 'PAYLOAD_TOO_LARGE', message);

/** Throws again, in the protocol's own codes, why a body could not be read. */
export function refuseBody(error: Error): never {
  const { message } = error;
  const kind = kindOf(error);
  if (kind === 'unreadable') throw new Refusal(415, 'UNSUPPORTED_MEDIA_TYPE', message);
  throw kind === 'too_large' ? tooLarge(message) : invalid(message);
}

const STATUS_BY_KIND: Partial<Record<FailureKind, number>> = { forbidden: 403, not_found: 404 };

function ofPortFailure({ kind, code, message, retryable, commit }: PortFailure): Refusal {
  // An operation that ran to its end is reported, not refused.
  if (commit === 'committed') return new Refusal(200, code, message, { retryable });
  const status = commit === 'unknown' ? 500 : (STATUS_BY_KIND[kind] ?? 422);
  return new Refusal(status, code, message, { retryable, kind });
}

/** The reply for an error, unless it is unexpected. */
export function refusalOf(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  return error instanceof PortFailure ? ofPortFailure(error) : undefined;
}

export function responseOf(refusal: Refusal, requestId: string): Response {
  const { status, code, message } = refusal;
  const { retryable = false, kind, retryAfter } = refusal.particulars;
  const error = { code, message, retryable, requestId, kind };
  const headers = new Headers();
  if (retryAfter !== undefined) headers.set('retry-after', retryAfter);
  if (status === 401) headers.set('www-authenticate', 'Bearer');
  const body = status === 200 ? { status: 'failed', error } : { error };
  return Response.json(body, { status, headers });
}
