import { networkFailure } from './failures.ts';

/** One request of a chain. Header names are in lower case. */
export interface Hop {
  readonly url: URL;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array | undefined;
}

/** The statuses whose `Location` is followed. */
export const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** A credential can go by any name, so only these headers follow a redirect to another origin. */
const HARMLESS_HEADER = /^(accept(-encoding|-language)?|content-type|user-agent)$/;

/** The URL, if it is one that may be fetched. */
export function webUrl(text: string, base?: URL): URL | undefined {
  const url = URL.parse(text, base?.href);
  const isPlain = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  return isPlain ? url : undefined;
}

/** The request that a redirect asks for. */
export function redirected(hop: Hop, status: number, location: string): Hop {
  const url = webUrl(location, hop.url);
  if (!url) throw networkFailure('redirect_invalid');
  const becomesGet = status === 303 ? hop.method !== 'HEAD' : status < 303 && hop.method === 'POST';
  const headers = Object.entries(hop.headers)
    .filter(([name]) => url.origin === hop.url.origin || HARMLESS_HEADER.test(name))
    .filter(([name]) => !(becomesGet && name.startsWith('content-')));
  return {
    url,
    method: becomesGet ? 'GET' : hop.method,
    headers: Object.fromEntries(headers),
    body: becomesGet ? undefined : hop.body,
  };
}
