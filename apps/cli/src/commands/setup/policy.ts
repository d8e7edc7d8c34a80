import { checkPolicy, openPolicy } from '@tollgate/host/internal';
import type { PolicyDifference, Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { Verdict } from '@tollgate/types';
import { hostOptions } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { dim, green, plural, red } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { callTitle } from '../../views/call.ts';
import { allSessions } from '../../records.ts';

export const check: Handler = async (context) => {
  const summary = await checkPolicy(hostOptions(context));
  const { file, rules, examples, defaultDecision } = summary;
  const counts = `${plural(rules, 'rule')}, ${plural(examples, 'example')}`;
  if (context.flags.json) context.output.json(summary);
  else
    context.output.data([
      [green('✓ '), `${file} is valid: ${counts}.`],
      [dim(`With no match, reads and questions are allowed; the rest get "${defaultDecision}".`)],
    ]);
  return EXIT.completed;
};

function verdictText({ decision, rules, quorums = [] }: Verdict): string {
  const needs = quorums
    .filter(({ approvers, role }) => approvers > 1 || role !== undefined)
    .map(({ approvers, role }) => plural(approvers, role ? `${role} approver` : 'approver'));
  return `${decision} (${[...rules, ...needs].join(', ')})`;
}

const differenceLines = ({ sessionId, facts, recorded, replayed }: PolicyDifference): Line[] => [
  [dim(`${sessionId}  `), callTitle(facts.tool, facts.args)],
  `  ${verdictText(recorded)} → ${verdictText(replayed)}`,
];

async function replayOn(
  { output, flags }: Context,
  runtime: Runtime,
  named: readonly string[],
): Promise<ExitCode> {
  const ids = named.length > 0 ? named : (await allSessions(runtime)).map((one) => one.sessionId);
  const differences: PolicyDifference[] = [];
  const skipped: { sessionId: string; code: string; message: string }[] = [];
  for (const sessionId of ids) {
    try {
      differences.push(...(await runtime.replayPolicy(sessionId)));
    } catch (error) {
      if (named.length > 0 || !(error instanceof TollgateError)) throw error;
      skipped.push({ sessionId, code: error.code, message: error.message });
    }
  }
  const sessions = ids.length - skipped.length;
  const total = `${plural(differences.length, 'call')} in ${plural(sessions, 'session')}`;
  if (flags.json) output.json({ sessions, differences, skipped });
  else
    output.data([
      ...differences.flatMap(differenceLines),
      `${total} would be decided differently.`,
    ]);
  output.note(skipped.map(({ message }) => [red(`Skipped: ${message}`)]));
  return skipped.length > 0 ? EXIT.failed : EXIT.completed;
}

export const replay: Handler = async (context, ...named) => {
  const runtime = await openPolicy(hostOptions(context));
  return replayOn(context, runtime, named).finally(() => runtime.close());
};
