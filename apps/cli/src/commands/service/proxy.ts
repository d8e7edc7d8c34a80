import { serveProblem, startProxy } from '@tollgate/host/internal/proxy';
import type { RunningProxy } from '@tollgate/host/internal/proxy';
import { parseAttributes } from '../../attributes.ts';
import { personOf } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { describeError, reportError } from '../../failure.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { stopSignal } from '../../stop-signal.ts';
import { answerCommands } from '../../views/commands.ts';

interface ProxyFlags {
  readonly wait?: number;
}

async function start(context: Context<ProxyFlags>): Promise<RunningProxy> {
  const { io, output, flags } = context;
  return startProxy(context.options, {
    stdin: io.stdin,
    stdout: io.stdout,
    caller: personOf(context),
    attributes: parseAttributes(flags.attribute),
    waitSeconds: flags.wait,
    onWaiting: (request) =>
      output.note([
        `A call of ${request.tool} waits for a person:`,
        ...answerCommands(context, request),
      ]),
  });
}

export const proxy: Handler<ProxyFlags> = async (context) => {
  const { io } = context;
  let exitCode: ExitCode = EXIT.completed;
  const running = await start(context).catch((error: unknown) => {
    if (io.stdin.isTTY) throw error;
    exitCode = reportError(context, error);
    return serveProblem(io, describeError(context, error).message);
  });
  await Promise.race([running.ended, stopSignal(io)]);
  await running.close();
  return exitCode;
};
