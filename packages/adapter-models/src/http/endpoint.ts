import { unescape } from 'node:querystring';
import { quote, secretsIn } from './quote.ts';

/** A provider, as errors speak of it. */
export interface Provider {
  /** Its name or its base URL, without credentials and query. */
  readonly label: string;
  readonly model: string;
  /** Its own words, made safe to print. */
  quote(text: string): string;
}

/** Where requests go. `path` and `headers` hold secrets. */
export interface Endpoint extends Provider {
  readonly origin: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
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
      quote(text, secretsIn(baseUrl, [authorization, ...Object.values(address.headers)])),
  };
}

function authorizationOf({ apiKey, baseUrl: { username, password } }: Address): string {
  if (apiKey) return `Bearer ${apiKey}`;
  if (!username && !password) return '';
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
}
