import { unescape } from 'node:querystring';

const MAX_QUOTE_LENGTH = 300;
const SHORT_SECRET_LENGTH = 8;

/** Where requests go. `path` and `headers` hold secrets; `label` holds none. */
export interface Endpoint {
  readonly origin: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  /** The base URL without its credentials and query. */
  readonly label: string;
  readonly model: string;
  /** A server's own words, made safe to print: one short line, with no secret. */
  quote(text: string): string;
}

interface Address {
  readonly baseUrl: URL;
  readonly model: string;
  readonly apiKey?: string;
  readonly headers: Readonly<Record<string, string>>;
}

/** The endpoint at `route` under a base URL, which may already end in it. */
export function resolveEndpoint(address: Address, route: string): Endpoint {
  const { baseUrl, model } = address;
  const pathname = baseUrl.pathname.replace(/\/+$/, '');
  const basePath = pathname.endsWith(route) ? pathname.slice(0, -route.length) : pathname;
  const authorization = authorizationOf(address);
  const headers: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'text/event-stream',
    'user-agent': 'tollgate',
    ...(authorization && { authorization }),
  };
  for (const [name, value] of Object.entries(address.headers)) headers[name.toLowerCase()] = value;

  return {
    origin: baseUrl.origin,
    path: basePath + route + baseUrl.search,
    headers,
    label: baseUrl.origin + basePath,
    model,
    quote: (text) =>
      redact(text, secretsOf(address))
        .replace(/[\p{C}\s]+/gu, ' ')
        .slice(0, MAX_QUOTE_LENGTH)
        .trim()
        .replace(/\.$/, '')
        .toWellFormed(),
  };
}

function authorizationOf({ apiKey, baseUrl: { username, password } }: Address): string {
  if (apiKey) return `Bearer ${apiKey}`;
  if (!username && !password) return '';
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
}

/** Every secret, in each spelling that a server may echo it. */
function secretsOf(address: Address): string[] {
  const { username, password, search, searchParams } = address.baseUrl;
  const headerValues = [authorizationOf(address), ...Object.values(address.headers)];
  const queryValues = search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf('=') + 1));
  return [
    ...headerValues.flatMap((value) => [value, value.replace(/^\S+ +/, '')]),
    ...[username, password, ...queryValues].flatMap((value) => [value, unescape(value)]),
    ...searchParams.values(),
  ]
    .filter((secret) => secret !== '')
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)]);
}

function redact(text: string, secrets: string[]): string {
  if (secrets.length === 0) return text;
  const patterns = secrets
    .toSorted((first, second) => second.length - first.length)
    .map((secret) => {
      const literal = secret.replace(/[^\w]/g, '\\$&');
      // A placeholder key such as "x" must not eat the letters of other words.
      return secret.length < SHORT_SECRET_LENGTH ? `(?<![a-z])${literal}(?![a-z])` : literal;
    });
  return text.replace(new RegExp(patterns.join('|'), 'gi'), '[redacted]');
}
