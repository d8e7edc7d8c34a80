import { PortFailure } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';

const MAX_CAUSES = 4;
const MAX_READ_CHARACTERS = 2000;

/** How Node, undici and axios report a request that may have arrived, but whose reply did not. */
const CODES =
  'ECONN(RESET|ABORTED)|EPIPE|E(SOCKET)?TIMEDOUT|ERR_(CANCELED|STREAM_PREMATURE_CLOSE)|UND_ERR_(SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT)';
const LOST_CODE = new RegExp(`^(${CODES})$`);
/** SDKs say it by a class of their own. A timeout while connecting comes before anything is sent. */
const LOST_NAME = /((?<!Connect)Timeout|Abort|Connection)(Error|Exception)?$/;
/** A proxy's word that it passed the request on, and got no proper reply. */
const STATUSES = '502|504|520|524';
const LOST_STATUS = new RegExp(`^(${STATUSES})$`);

/** Hand-written clients put all that they know into the message. */
const LOST_IN_WORDS = new RegExp(
  [
    // A bare number could be an order or an amount.
    String.raw`(^|\(|\b(http(/[\d.]+)?|status|code|error|failed|returned|responded|got|with)\W{1,3})(${STATUSES})\b`,
    String.raw`bad.?gateway|gateway.?time|upstream (connect )?error`,
    String.raw`(?<!connect )\btime[d ]{0,2}-?out\b|deadline.exceeded`,
    String.raw`socket hang up|connection (was )?(reset|closed|lost|aborted)|\b(${CODES})\b`,
    String.raw`(invalid|malformed|unreadable|parse|decode|read)\b.{0,20}\b(response|reply)`,
    String.raw`not valid JSON|unexpected (token|end)\b.{0,40}\bJSON`,
  ].join('|'),
  'i',
);
const UNREADABLE_NAME = /^(Syntax|\w*Pars(e|er|ing)|\w*Decod(e|ing))Error$/;
const UNREADABLE_CODE = /^(HPE_|Z_(DATA|BUF)_ERROR|ERR_BODY_PARSE_FAILURE|UND_ERR_RES_)/;

const matches = (pattern: RegExp, ...values: unknown[]): boolean =>
  values.some(
    (value) =>
      (typeof value === 'string' || typeof value === 'number') &&
      pattern.test(String(value).slice(0, MAX_READ_CHARACTERS)),
  );

/**
 * Whether what a handler threw says that its request may have arrived, and the reply was lost or
 * unreadable. Words and parse errors count only for a tool that `reachesOut`: others get no replies.
 */
export function isLostReply(error: unknown, reachesOut: boolean, depth = 0): boolean {
  if (error instanceof PortFailure) return error.commit === 'unknown';
  if (typeof error === 'string') return reachesOut && matches(LOST_IN_WORDS, error);
  // Not `instanceof Error`: one from another realm, as in some test runners, would not pass.
  if (typeof error !== 'object' || error === null || depth > MAX_CAUSES) return false;
  const fields = error as Record<string, unknown>;
  const { name, code, message, status, statusCode, cause, errors, constructor } = fields;
  const response = Object(fields.response ?? fields.$metadata) as Record<string, unknown>;
  const className = typeof constructor === 'function' ? constructor.name : undefined;
  const statuses = [response.status, response.statusCode, response.httpStatusCode];
  if (matches(LOST_STATUS, status, statusCode, ...statuses)) return true;
  if (matches(LOST_NAME, name, className) || matches(LOST_CODE, code)) return true;
  if (reachesOut && !(error instanceof TollgateError)) {
    if (matches(UNREADABLE_NAME, name, className) || matches(UNREADABLE_CODE, code)) return true;
    if (matches(LOST_IN_WORDS, message)) return true;
  }
  return [cause, errors].flat().some((inner) => isLostReply(inner, reachesOut, depth + 1));
}
