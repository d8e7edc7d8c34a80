import { startGateway } from '@tollgate/gateway';
import type { Handler } from '../../context.ts';
import { stopSignal } from '../../stop-signal.ts';

export const start: Handler = async ({ io, output, flags }) => {
  const { config } = flags;
  const gateway = await startGateway({ config, cwd: io.cwd(), env: io.env, log: io.stderr });
  const stopped = stopSignal(io);
  output.data([`The gateway is listening at ${gateway.url}`]);
  await stopped;
  await gateway.close();
};
