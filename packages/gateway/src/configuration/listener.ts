import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { pathIn, settingFault } from '@tollgate/adapter-local/internal/config-file';
import type { ListenOptions } from '@tollgate/adapter-local/internal/listen';
import { isLoopback } from '@tollgate/ports/internal';
import type { Configuration } from './load.ts';

/** The certificate to serve with. Without one, tokens may cross only loopback or a mesh. */
export function certificateOf(configuration: Configuration): ListenOptions['tls'] {
  const { host, tls, trustedMeshHttp } = configuration.settings.listen;
  if (!tls) {
    if (isLoopback(host) || trustedMeshHttp) return undefined;
    const advice = 'add tls, or set trustedMeshHttp if a mesh or a proxy encrypts its traffic';
    throw settingFault(['listen', 'host'], `this is not loopback; ${advice}.`);
  }
  try {
    const cert = readFileSync(pathIn(configuration, tls.certFile));
    const key = readFileSync(pathIn(configuration, tls.keyFile));
    createSecureContext({ cert, key });
    return { cert, key };
  } catch (error) {
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw settingFault(['listen', 'tls'], `name a PEM certificate and its key (${code}).`);
  }
}
