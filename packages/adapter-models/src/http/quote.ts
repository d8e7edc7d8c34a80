import { unescape } from 'node:querystring';
import { REDACTED, Redactor } from '@tollgate/types/internal';

const MAX_QUOTE_LENGTH = 300;

/** A server may echo the media that it was sent. */
const BASE64_RUN = /[A-Za-z0-9+/]{100,}/g;

/** A server may echo a secret in another letter case. */
export const redactorOf = (secrets: readonly string[]): Redactor =>
  new Redactor(secrets.flatMap((secret) => [secret, secret.toLowerCase(), secret.toUpperCase()]));

/** A server's own words, made safe to print: one short line, with none of the secrets. */
export function quote(text: string, secrets: readonly string[]): string {
  return redactorOf(secrets)
    .redactAll(text)
    .replace(BASE64_RUN, (run) => (/[A-Z]/.test(run) ? REDACTED : run))
    .replace(/[\p{C}\s]+/gu, ' ')
    .slice(0, MAX_QUOTE_LENGTH)
    .trim()
    .replace(/\.$/, '')
    .toWellFormed();
}

/** The secrets in a URL and in header values, which may begin with a scheme such as `Bearer`. */
export function secretsIn(url: URL | undefined, headerValues: readonly string[]): string[] {
  const inHeaders = headerValues.flatMap((value) => [value, value.replace(/^\S+ +/, '')]);
  if (!url) return inHeaders;
  const { username, password, search, searchParams } = url;
  const queryValues = search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf('=') + 1));
  return [
    ...inHeaders,
    ...[username, password, ...queryValues].flatMap((value) => [value, unescape(value)]),
    ...searchParams.values(),
  ];
}
