import type { Automations, AutomationSummary } from '@tollgate/automations';
import type { HostOptions } from '@tollgate/host';
import { definitionIdOf, openAutomations } from '@tollgate/host/internal';
import type { AutomationPurpose } from '@tollgate/host/internal';
import { hostOptions } from '../../context.ts';
import type { Context } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { optionsFor, optionsToList } from '../../records.ts';
import type { Line } from '../../terminal/line.ts';

type Use<Result> = (automations: Automations) => Promise<Result>;

async function lend<Result>(
  options: HostOptions,
  purpose: AutomationPurpose,
  use: Use<Result>,
): Promise<Result> {
  const host = await openAutomations(options, purpose);
  return use(host.automations).finally(() => host.close());
}

/** Lends out the project's automations, with what the purpose needs and no more. */
export const withAutomations = <Result>(
  context: Context,
  purpose: Exclude<AutomationPurpose, 'records'>,
  use: Use<Result>,
): Promise<Result> => lend(hostOptions(context), purpose, use);

/** Lends out the records of an automation, or of a run. They can run nothing. */
export async function withRecordsOf<Result>(
  context: Context,
  subject: { readonly name: string } | { readonly runId: string },
  use: Use<Result>,
): Promise<Result> {
  const sessionId = 'name' in subject ? definitionIdOf(subject.name) : subject.runId;
  return lend(await optionsFor(context, sessionId), 'records', use);
}

/** The automations that a list covers. */
export async function listAutomations(context: Context): Promise<AutomationSummary[]> {
  const all: AutomationSummary[] = [];
  for (const options of await optionsToList(context))
    all.push(...(await lend(options, 'records', (automations) => automations.list())));
  return all;
}

/** Prints a value as JSON, or else its lines. */
export function report({ flags, output }: Context, value: unknown, lines: Line[]): ExitCode {
  if (flags.json) output.json(value);
  else output.data(lines);
  return EXIT.completed;
}
