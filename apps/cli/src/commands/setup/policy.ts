import { checkPolicy, foldersToReplay, openPolicy } from '@tollgate/host/internal';
import type { PolicyDifference, Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { Verdict } from '@tollgate/types';
import { hostOptions } from '../../context.ts';
import type { Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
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
  const own = quorums.some(({ selfApproval }) => selfApproval) ? ['selfApproval'] : [];
  return `${decision} (${[...rules, ...needs, ...own].join(', ')})`;
}

const differenceLines = ({ sessionId, facts, recorded, replayed }: PolicyDifference): Line[] => [
  [dim(`${sessionId}  `), callTitle(facts.tool, facts.args)],
  `  ${verdictText(recorded)} → ${verdictText(replayed)}`,
];

interface Replay {
  sessions: number;
  readonly differences: PolicyDifference[];
  readonly skipped: { sessionId: string; code: string; message: string }[];
}

async function replayOn(runtime: Runtime, named: readonly string[], found: Replay): Promise<void> {
  const ids = named.length > 0 ? named : (await allSessions(runtime)).map((one) => one.sessionId);
  for (const sessionId of ids) {
    try {
      found.differences.push(...(await runtime.replayPolicy(sessionId)));
      found.sessions++;
    } catch (error) {
      if (named.length > 0 || !(error instanceof TollgateError)) throw error;
      found.skipped.push({ sessionId, code: error.code, message: error.message });
    }
  }
}

export const replay: Handler = async (context, ...named) => {
  const { output, flags } = context;
  const options = hostOptions(context);
  const found: Replay = { sessions: 0, differences: [], skipped: [] };
  for (const [dataDir, sessionIds] of await foldersToReplay(options, named)) {
    const runtime = await openPolicy({ ...options, dataDir });
    await replayOn(runtime, sessionIds, found).finally(() => runtime.close());
  }
  const { sessions, differences, skipped } = found;
  const total = `${plural(differences.length, 'call')} in ${plural(sessions, 'session')}`;
  if (flags.json) output.json(found);
  else
    output.data([
      ...differences.flatMap(differenceLines),
      `${total} would be decided differently.`,
    ]);
  output.note(skipped.map(({ message }) => [red(`Skipped: ${message}`)]));
  return skipped.length > 0 ? EXIT.failed : EXIT.completed;
};
