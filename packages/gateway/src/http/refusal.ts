import { PortFailure } from '@tollgate/ports';
import type { FailureKind } from '@tollgate/ports';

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

const STATUS_BY_KIND: Partial<Record<FailureKind, number>> = { forbidden: 403, not_found: 404 };

function ofPortFailure({ kind, code, message, retryable, commit }: PortFailure): Refusal {
  // An operation that ran to its end is reported, not refused.
  if (commit === 'committed') return new Refusal(200, code, message, { retryable });
  const status = commit === 'unknown' ? 500 : (STATUS_BY_KIND[kind] ?? 422);
  return new Refusal(status, code, message, { retryable, kind });
}

/** The reply for an error, unless it is unexpected. Fastify's own words can quote the request. */
export function refusalOf(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error instanceof PortFailure) return ofPortFailure(error);
  switch ((error as { statusCode?: number }).statusCode) {
    case 400:
      return invalid('The request cannot be read; its body must be JSON.');
    case 413:
      return tooLarge('The body is larger than this route takes.');
    case 415:
      return new Refusal(415, 'UNSUPPORTED_MEDIA_TYPE', 'Send the body as application/json.');
    default:
      return undefined;
  }
}
