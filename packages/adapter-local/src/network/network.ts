import { PortFailure } from '@tollgate/ports';
import type { NetworkRequest, NetworkResponse, NetworkService } from '@tollgate/ports';
import { parseOption } from '@tollgate/types/internal';
import type { Agent } from 'undici';
import { z } from 'zod';
import { systemCodeOf } from '../failures.ts';
import { isGrant } from './address.ts';
import { ACCEPTED_ENCODINGS, readBody } from './body.ts';
import { networkFailure } from './failures.ts';
import { REDIRECT_STATUSES, redirected, webUrl } from './redirect.ts';
import type { Hop } from './redirect.ts';

/** The limits of the network that tools see. */
export interface LocalNetworkOptions {
  /** Addresses, or ranges such as `10.1.0.0/16`, that may be reached though they are not public. */
  readonly allowAddresses?: readonly string[];
  /** For a whole fetch, with its redirects and its body. Defaults to 30 seconds. */
  readonly timeoutMs?: number;
}

const Options = z.strictObject({
  allowAddresses: z
    .array(z.string().refine(isGrant, 'must be an IP address, or a range such as 10.1.0.0/16'))
    .default([]),
  timeoutMs: z.int32().positive().default(30_000),
});

const MAX_REDIRECTS = 10;
const MAX_QUOTED_URL_LENGTH = 2000;

function firstHop({ url: text, method = 'GET', headers = {}, body }: NetworkRequest): Hop {
  const url = webUrl(text);
  if (!url) throw networkFailure('url_invalid');
  const given = Object.entries(headers).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  const defaults = { 'user-agent': 'tollgate', 'accept-encoding': ACCEPTED_ENCODINGS };
  return {
    url,
    method: method.toUpperCase(),
    headers: { ...defaults, ...Object.fromEntries(given) },
    body,
  };
}

function checkRedirect(url: URL, checkUrl: (url: URL) => void): void {
  try {
    checkUrl(url);
  } catch {
    throw new PortFailure({
      kind: 'forbidden',
      code: 'redirect_refused',
      message: `That URL redirects to a host that this call may not reach. To go on, fetch it in a call of its own: ${url.href.slice(0, MAX_QUOTED_URL_LENGTH)}`,
      commit: 'not_committed',
    });
  }
}

async function follow(
  agent: Agent,
  first: Hop,
  maxBytes: number,
  signal: AbortSignal,
  checkUrl: (url: URL) => void,
): Promise<NetworkResponse> {
  let hop = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const { url, ...sent } = hop;
    const path = url.pathname + url.search;
    const response = await agent.request({ ...sent, origin: url.origin, path, signal });
    // A body that is dropped unread reports that as an error.
    const body = response.body.on('error', () => undefined);
    const status = response.statusCode;
    const headers = Object.fromEntries(
      Object.entries(response.headers).map(([name, value]) => [name, [value].flat().join(', ')]),
    );
    if (!REDIRECT_STATUSES.includes(status) || headers.location === undefined) {
      const content = await readBody(body, headers['content-encoding'] ?? '', maxBytes);
      return { url: url.href, status, headers, ...content };
    }
    body.destroy();
    hop = redirected(hop, status, headers.location);
    checkRedirect(hop.url, checkUrl);
  }
  throw networkFailure('redirect_invalid');
}

function failureOf(error: unknown): PortFailure {
  if (error instanceof PortFailure) return error;
  const code = systemCodeOf(error);
  if (code === 'ENOTFOUND') return networkFailure('host_not_found');
  if (/^(Z_|ERR__ERROR_)/.test(code)) return networkFailure('encoding_invalid');
  return networkFailure('network_failed', code);
}

/** HTTP from this machine, to public addresses only unless others are granted. */
export function localNetwork(options: LocalNetworkOptions = {}): NetworkService {
  const { allowAddresses, timeoutMs } = parseOption(Options, options, 'network_invalid', []);
  return {
    async fetch(operation, request, checkUrl) {
      // A run that never fetches does not pay for loading the client.
      const { guardedAgent } = await import('./dial.ts');
      const timeout = AbortSignal.timeout(Math.ceil(Math.min(timeoutMs, operation.remaining())));
      const signal = AbortSignal.any([operation.signal, timeout]);
      const hop = firstHop(request);
      const agent = guardedAgent(allowAddresses, signal);
      // Only a request that can change something, and that may have arrived, leaves doubt.
      let commit: PortFailure['commit'] = 'not_committed';
      if (!['GET', 'HEAD'].includes(hop.method)) agent.once('connect', () => (commit = 'unknown'));
      try {
        return await follow(agent, hop, request.maxBytes, signal, checkUrl);
      } catch (error) {
        const { kind, code, message } = signal.aborted
          ? networkFailure(timeout.aborted ? 'TIMEOUT' : 'CANCELED')
          : failureOf(error);
        throw new PortFailure({ kind, code, message, commit });
      } finally {
        await agent.destroy();
      }
    },
  };
}
