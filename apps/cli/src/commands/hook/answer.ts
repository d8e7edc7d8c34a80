// A client runs the call if its hook fails or is late, so whatever goes wrong here is made a denial.
import { realpathSync } from 'node:fs';
import {
  answerHook,
  CLIENTS,
  isAfterwards,
  OVERTIME_S,
  readEvent,
} from '@tollgate/host/internal/hooks';
import type { ClientName } from '@tollgate/host/internal/hooks';
import { TollgateError } from '@tollgate/types';
import { personOf } from '../../context.ts';
import type { Handler } from '../../context.ts';
import { describeError, reportError } from '../../failure.ts';
import { readInput } from '../../input.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';

/** A result can hold a whole image. */
const MAX_EVENT_MIB = 32;

export interface HookFlags {
  readonly wait: number;
  readonly skipPrompts?: boolean;
}

export const answerFor =
  (client: ClientName): Handler<HookFlags> =>
  async (context) => {
    const { io, output, flags } = context;
    let text = '';

    function fail(error: unknown): ExitCode {
      if (isAfterwards(client, text)) {
        reportError(context, error);
        // Never 2, which would hide a result, or keep the agent from stopping.
        return EXIT.failed;
      }
      const { code, message } = describeError(context, error);
      const reason = `Tollgate could not check this call, so it was not run (${code}). ${message} Tell the user.`;
      output.json(CLIENTS[client].deny(reason));
      return EXIT.completed;
    }

    // What is under way may never end, and must not answer a second time.
    const abandon = (error: unknown): never => process.exit(fail(error));
    const limitS = flags.wait + OVERTIME_S;
    const late = new TollgateError('timeout', `It had no answer after ${limitS} seconds.`);
    const timer = setTimeout(abandon, limitS * 1000, late);
    process.on('uncaughtException', abandon);
    try {
      text = await readInput(io, MAX_EVENT_MIB);
      const event = readEvent(client, text);
      const reply =
        event &&
        (await answerHook(event, {
          ...context.options,
          onWarning: undefined,
          program: process.argv[1] && realpathSync(process.argv[1]),
          caller: personOf(context),
          waitMs: flags.wait * 1000,
          skipsPrompts: flags.skipPrompts,
        }));
      output.json(reply ?? {});
      return EXIT.completed;
    } catch (error) {
      return fail(error);
    } finally {
      clearTimeout(timer);
      process.off('uncaughtException', abandon);
    }
  };
