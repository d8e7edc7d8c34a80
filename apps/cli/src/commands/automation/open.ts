import type { Automations } from '@tollgate/automations';
import { openAutomations } from '@tollgate/host/internal';
import type { AutomationPurpose } from '@tollgate/host/internal';
import { hostOptions } from '../../context.ts';
import type { Context } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import type { Line } from '../../terminal/line.ts';

/** Lends out automations that have what the purpose needs, and no more. */
export async function withAutomations<Result>(
  context: Context,
  purpose: AutomationPurpose,
  use: (automations: Automations) => Promise<Result>,
): Promise<Result> {
  const host = await openAutomations(hostOptions(context), purpose);
  return use(host.automations).finally(() => host.close());
}

/** Prints a value as JSON, or else its lines. */
export function report({ flags, output }: Context, value: unknown, lines: Line[]): ExitCode {
  if (flags.json) output.json(value);
  else output.data(lines);
  return EXIT.completed;
}
