import '@tollgate/types/internal/bundled-require';
import { isGrpcServiceError, NamespaceNotFoundError } from '@temporalio/client';
import type { TLSConfig } from '@temporalio/client';
import { PortFailure } from '@tollgate/ports';
import { messageOf } from '@tollgate/types/internal';
import type { Settings } from './options.ts';

/** gRPC's PERMISSION_DENIED and UNAUTHENTICATED. */
const ACCESS_DENIED: readonly number[] = [7, 16];

interface Target {
  readonly address: string;
  readonly apiKey: string | undefined;
  readonly tls: TLSConfig | boolean | undefined;
}

/** The options that the client's connection and the worker's have in common. */
export function targetOf({ address, apiKey, tls }: Settings): Target {
  if (typeof tls !== 'object') return { address, apiKey, tls };
  const { ca, certificate, key } = tls;
  const serverRootCACertificate = ca ? Buffer.from(ca) : undefined;
  const clientCertPair =
    certificate && key ? { crt: Buffer.from(certificate), key: Buffer.from(key) } : undefined;
  return { address, apiKey, tls: { serverRootCACertificate, clientCertPair } };
}

/** Turns what the SDK threw into a failure that says what to do. */
export function engineFailure(cause: unknown, { address, namespace }: Settings): PortFailure {
  if (cause instanceof NamespaceNotFoundError) {
    return new PortFailure({
      kind: 'not_found',
      code: 'engine_namespace_not_found',
      message: `Temporal at ${address} has no namespace "${namespace}"; create it, or name another.`,
      commit: 'not_committed',
    });
  }
  const inner = (cause instanceof Error ? cause.cause : undefined) ?? cause;
  if (isGrpcServiceError(inner) && ACCESS_DENIED.includes(inner.code)) {
    return new PortFailure({
      kind: 'forbidden',
      code: 'engine_access_denied',
      message: `Temporal at ${address} refused this client; check its key or certificate.`,
      commit: 'not_committed',
    });
  }
  return new PortFailure({
    kind: 'unavailable',
    code: 'engine_unavailable',
    message: `Temporal at ${address} cannot be reached; check that it is running (${messageOf(inner)}).`,
    commit: 'unknown',
    retryable: true,
    cause,
  });
}
