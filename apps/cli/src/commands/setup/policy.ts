import { checkPolicy, replayPolicy } from '@tollgate/host/internal';
import type { PolicyDifference } from '@tollgate/runtime';
import type { Verdict } from '@tollgate/types';
import { limitText } from '@tollgate/types/internal';
import { report } from '../../context.ts';
import type { Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import { dim, green, plural, prefixed, red } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { callTitle } from '../../views/call.ts';

export const check: Handler = async (context) => {
  const summary = await checkPolicy(context.options);
  const { file, rules, examples, defaultDecision } = summary;
  const counts = `${plural(rules, 'rule')}, ${plural(examples, 'example')}`;
  return report(context, summary, [
    [green('✓ '), `${file} is valid: ${counts}.`],
    [dim(`With no match, reads and questions are allowed; the rest get "${defaultDecision}".`)],
  ]);
};

function verdictText({ decision, rules, quorums = [] }: Verdict): string {
  const needs = quorums
    .filter(({ approvers, role }) => approvers > 1 || role !== undefined)
    .map(({ approvers, role }) => plural(approvers, role ? `${role} approver` : 'approver'));
  const own = quorums.some(({ selfApproval }) => selfApproval) ? ['selfApproval'] : [];
  return `${decision} (${[...rules, ...needs, ...own].join(', ')})`;
}

/** The limits that a call passed or would pass, as they stood and as they would. */
function limitLines({ recorded, replayed }: PolicyDifference): Line[] {
  const [before, after] = [recorded.limits ?? [], replayed.limits ?? []];
  const passed = [...before, ...after].flatMap(({ rule, over }) => (over ? rule : []));
  const textsOf = (limits: typeof before): string[] =>
    limits.filter(({ rule }) => passed.includes(rule)).map(limitText);
  const now = textsOf(after);
  const then = textsOf(before).filter((text) => !now.includes(text));
  return [...prefixed(dim('  was: '), then), ...prefixed(dim('  now: '), now)];
}

function differenceLines(difference: PolicyDifference): Line[] {
  const { sessionId, facts, recorded, replayed, isWeaker } = difference;
  return [
    [dim(`${sessionId}  `), callTitle(facts.tool, facts.args)],
    [`  ${verdictText(recorded)} → ${verdictText(replayed)}`, isWeaker ? red('  WEAKER') : ''],
    ...limitLines(difference),
  ];
}

export const replay: Handler = async (context, ...named) => {
  const found = await replayPolicy(context.options, named);
  const { sessions, differences, skipped } = found;
  const total = `${plural(differences.length, 'call')} in ${plural(sessions, 'session')}`;
  const weaker = differences.filter(({ isWeaker }) => isWeaker).length;
  report(context, found, [
    ...differences.flatMap(differenceLines),
    `${total} would be decided differently.`,
    ...(weaker > 0 ? [[red(`${plural(weaker, 'decision')} would be weaker.`)]] : []),
  ]);
  context.output.note(skipped.map(({ message }) => [red(`Skipped: ${message}`)]));
  return skipped.length > 0 || weaker > 0 ? EXIT.failed : EXIT.completed;
};
