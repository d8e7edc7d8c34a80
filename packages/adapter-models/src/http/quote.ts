import { unescape } from 'node:querystring';

const MAX_QUOTE_LENGTH = 300;
const SHORT_SECRET_LENGTH = 8;

/** A server may echo the media that it was sent. */
const BASE64_RUN = /[A-Za-z0-9+/]{100,}/g;

/** A server's own words, made safe to print: one short line, with none of the secrets. */
export function quote(text: string, secrets: readonly string[]): string {
  return redact(text, secrets)
    .replace(BASE64_RUN, (run) => (/[A-Z]/.test(run) ? '[redacted]' : run))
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

/** Removes every secret, in each spelling that a server may echo it. */
export function redact(text: string, secrets: readonly string[]): string {
  const patterns = secrets
    .filter((secret) => secret !== '')
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .toSorted((first, second) => second.length - first.length)
    .map((secret) => {
      const literal = secret.replace(/[^\w]/g, '\\$&');
      // A placeholder key such as "x" must not eat the letters of other words.
      return secret.length < SHORT_SECRET_LENGTH ? `(?<![a-z])${literal}(?![a-z])` : literal;
    });
  if (patterns.length === 0) return text;
  return text.replace(new RegExp(patterns.join('|'), 'gi'), '[redacted]');
}
