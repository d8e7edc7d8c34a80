import { openService } from '@tollgate/host/internal';
import type { HostOptions } from '@tollgate/host';
import type { ServerOptions } from './options.ts';
import { startServer } from './server.ts';
import type { Server } from './server.ts';

/** Serves and runs what `tollgate.yaml` describes. Closing the server ends all of it. */
export async function serve(
  options: HostOptions & Pick<ServerOptions, 'host' | 'port' | 'log'>,
): Promise<Server> {
  const service = await openService(options);
  let server: Server | undefined;
  async function close(): Promise<void> {
    await server?.close();
    await service.close();
  }

  try {
    const settings = service.serverOptions();
    const { host = settings.host, port = settings.port, log } = options;
    server = await startServer({ ...settings, host, port, log });
    await service.announce(server.url);
    if (!service.hasWorkers) await service.work();
    return { ...server, close };
  } catch (error) {
    await close();
    throw service.locate(error);
  }
}
