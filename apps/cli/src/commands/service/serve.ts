import { serve } from '@tollgate/server';
import type { Server } from '@tollgate/server';
import { report } from '../../context.ts';
import type { Handler } from '../../context.ts';
import { stopSignal } from '../../stop-signal.ts';
import { bold, dim } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';

function greeting({ url, generatedToken: token }: Server): Line[] {
  const listening: Line = ['Tollgate is listening at ', bold(url)];
  if (token === undefined) return [listening];
  return [
    listening,
    `  Console  ${url}/#token=${token}`,
    `  Token    ${token}`,
    [
      dim(
        'This token has every role but erase and operate, and lasts until the server stops. Set your own in tollgate.yaml.',
      ),
    ],
  ];
}

export const serveCommand: Handler<{ readonly host?: string; readonly port?: number }> = async (
  context,
) => {
  const { io, output, flags } = context;
  const { host, port } = flags;
  const server = await serve({ ...context.options, host, port, log: io.stderr });
  const stopped = stopSignal(io);
  report(context, { url: server.url, token: server.generatedToken }, greeting(server));

  await stopped;
  output.note(['Stopping once each run has finished its step. Signal again to stop at once.']);
  await server.close();
};
