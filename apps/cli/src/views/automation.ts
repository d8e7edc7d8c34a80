import type { Automation, AutomationSummary, GraphNode } from '@tollgate/automations';
import { bold, dim, green, prefixed, yellow } from '../terminal/line.ts';
import type { Line } from '../terminal/line.ts';
import { timeText } from './receipt.ts';

type Step = Extract<GraphNode, { id: string }>;

/** A graph as an outline. */
export function graphLines(node: GraphNode, stepLines: (step: Step) => Line[]): Line[] {
  if ('id' in node) return stepLines(node);
  const children = node.type === 'sequence' ? node.nodes : node.branches;
  return [
    [dim(node.onFailure === 'skip' ? `${node.type}, skipped on failure` : node.type)],
    ...prefixed(
      '  ',
      children.flatMap((child) => graphLines(child, stepLines)),
    ),
  ];
}

function stepLine(step: Step): Line {
  const uses =
    step.type === 'tool'
      ? [step.tool]
      : ['agent', ...Object.entries(step.tools).map(([tool, usage]) => `${tool} (${usage})`)];
  const skip = step.onFailure === 'skip' ? ['skipped on failure'] : [];
  return [bold(step.id), `  ${[...uses, ...skip].join(', ')}`];
}

const triggerText = ({ trigger }: Automation): string =>
  trigger === 'manual' ? trigger : `${trigger.cron} (${trigger.timeZone})`;

/** What a person should know before granting: when it runs, what it uses, and how far it reaches. */
export function definitionLines(definition: Automation): Line[] {
  const bounds = Object.entries(definition.capabilities).map(([scope, names]): Line => [
    dim(`${scope}: `),
    names.join(', ') || 'none',
  ]);
  return prefixed('  ', [
    [dim('trigger: '), triggerText(definition)],
    ...bounds,
    ...graphLines(definition.body, (step) => [stepLine(step)]),
  ]);
}

export function automationLine(automation: AutomationSummary): Line {
  const { name, revision, definition, grant, nextAt } = automation;
  return [
    bold(name),
    `  revision ${revision}  ${triggerText(definition)}  `,
    grant ? green(`granted by ${grant.by.id}`) : yellow('not granted'),
    dim(nextAt === undefined ? '' : `  next at ${timeText(nextAt)}`),
  ];
}
