import '@tollgate/types/internal/bundled-require';
import { isLoopback, refusal } from '@tollgate/ports/internal';
import type { Dispatcher } from 'undici';

const PROXY_VARIABLES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY'];

// undici's timers count keep-alive comments as activity, so each exchange keeps its own.
const NO_TIMERS = { headersTimeout: 0, bodyTimeout: 0 };

/** Whether the proxy variables have a say. A proxy cannot reach this machine's loopback. */
export function mayUseProxy(origin: string): boolean {
  const configured = PROXY_VARIABLES.some((name) => process.env[name]);
  return configured && !isLoopback(new URL(origin).hostname);
}

/** The connections to one origin. Idle ones do not keep the process alive. */
export async function openDispatcher(origin: string): Promise<Dispatcher> {
  if (!mayUseProxy(origin)) {
    // The pool alone loads in a fraction of the time of undici's index, with its fetch and mocks.
    const { default: Pool } = await import('undici/lib/dispatcher/pool.js');
    return new Pool(origin, NO_TIMERS);
  }
  const { EnvHttpProxyAgent } = await import('undici');
  try {
    return new EnvHttpProxyAgent(NO_TIMERS);
  } catch {
    // The error holds the proxy's URL, and so perhaps its password.
    const message =
      'Set HTTP_PROXY and HTTPS_PROXY to a URL such as http://proxy:3128, or unset them.';
    throw refusal('invalid', 'proxy_invalid', message);
  }
}
