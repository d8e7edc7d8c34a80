import type { RunSummary, RunView, StepView } from '@tollgate/automations';
import { bold, dim, green, prefixed, red, yellow } from '../terminal/line.ts';
import type { Line, Span } from '../terminal/line.ts';
import { graphLines } from './automation.ts';
import { brief } from './call.ts';
import { receiptLines } from './receipt.ts';

const MAX_RESULT_CHARACTERS = 200;

const MARKS: Partial<Record<string, Span>> = {
  running: yellow('… '),
  succeeded: green('✓ '),
  completed: green('✓ '),
  failed: red('✗ '),
  cancelled: red('✗ '),
};

const markOf = (state: string): Span => MARKS[state] ?? dim('· ');

export function progressLine({ id, state, failure }: StepView): Line {
  return [markOf(state), bold(id), dim(`  ${failure?.code ?? state.replace('_', ' ')}`)];
}

export function runLine({ id, status, revision, skipped, failure }: RunSummary): Line {
  const why = skipped ?? failure?.code;
  return [
    markOf(status),
    `${id}  ${status}${why ? ` (${why})` : ''}`,
    dim(`  revision ${revision}`),
  ];
}

/** How a run has ended, and what a person must check. */
export function endingLines(run: RunView): Line[] {
  const { failure, steps } = run;
  const where = failure?.step === undefined ? '' : `${failure.step}: `;
  const checks = steps
    .flatMap(({ unknown }) => unknown)
    .map(({ tool, args, idempotencyKey }): Line => [
      yellow('? '),
      `${tool} ${brief(JSON.stringify(args), MAX_RESULT_CHARACTERS)}, with the key ${idempotencyKey}`,
    ]);
  return [runLine(run), ...(failure ? [`${where}${failure.message}`] : []), ...checks];
}

function stepLines(step: StepView): Line[] {
  const { result, receipts } = step;
  const text = result === undefined ? [] : [brief(JSON.stringify(result), MAX_RESULT_CHARACTERS)];
  return [progressLine(step), ...prefixed('    ', [...text, ...receipts.flatMap(receiptLines)])];
}

/** A run's graph, with each step's state, result and receipts. */
export function runLines(run: RunView): Line[] {
  const graph = graphLines(run.body, (node) =>
    run.steps.filter(({ id }) => id === node.id).flatMap(stepLines),
  );
  return [...endingLines(run), '', ...graph];
}
