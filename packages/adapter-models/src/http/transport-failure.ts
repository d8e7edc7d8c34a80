import { PortFailure } from '@tollgate/ports';
import { AttemptFailure } from '../retries.ts';
import { mayUseProxy } from './dispatcher.ts';

/** A refusal is most often a server that is not running, which the user should hear of at once. */
const REFUSED_RETRY_MS = 100;

/** `origin` is given only where the proxy variables apply. */
interface Target {
  readonly label: string;
  readonly origin?: string;
}

/** The failure of a request that was open when its model was closed. */
export function closedFailure(): PortFailure {
  const message = 'The model was closed while a request was open.';
  return new PortFailure({ kind: 'canceled', code: 'CANCELED', message, commit: 'unknown' });
}

/** Explains a network error by its code alone, since the rest of it may hold a secret. */
export function transportFailure(
  { label, origin }: Target,
  error: Error,
  sent: boolean,
): PortFailure {
  const reason = (error as NodeJS.ErrnoException).code ?? error.name;
  if (reason === 'UND_ERR_DESTROYED') return closedFailure();
  if (sent) {
    return new PortFailure({
      kind: 'unavailable',
      code: 'connection_lost',
      message: `The connection to ${label} broke (${reason}): check the server and the base URL, then try again.`,
      commit: 'unknown',
      retryable: true,
    });
  }
  const unsent = { kind: 'unavailable', commit: 'not_committed' } as const;
  const proxy = origin && mayUseProxy(origin) ? ' and the proxy variables' : '';
  if (/CERT|SSL|TLS|SIGNATURE/.test(reason)) {
    const message = `No secure connection to ${label} could be made (${reason}): check that it serves https, and name a private certificate authority in NODE_EXTRA_CA_CERTS.`;
    return new PortFailure({ ...unsent, code: 'tls_failed', message });
  }
  if (reason === 'ECONNREFUSED') {
    return new AttemptFailure({
      ...unsent,
      code: 'connection_refused',
      message: `The connection to ${label} was refused: start the model server, or check the base URL${proxy}.`,
      retryable: true,
      retryAfterMs: REFUSED_RETRY_MS,
    });
  }
  return new PortFailure({
    ...unsent,
    code: 'connection_failed',
    message: `${label} could not be reached (${reason}): check the network and the base URL${proxy}.`,
    retryable: reason !== 'ENOTFOUND',
  });
}
