import type { DecisionReceipt } from '@tollgate/runtime';
import { isJsonObject } from '@tollgate/types/internal';
import type { Principal } from '@tollgate/types';
import { bold, dim, green, red, yellow } from '../terminal/line.ts';
import type { Line } from '../terminal/line.ts';
import { brief } from './call.ts';

const MAX_VALUE_CHARACTERS = 200;

const MARKS = { success: green('✓ '), failure: red('✗ '), unknown: yellow('? ') };

/** UTC, to the second. */
export const timeText = (unixMs: number): string =>
  new Date(unixMs).toISOString().replace(/\.\d+Z$/, 'Z');

const nameOf = (person: Principal | undefined): string | undefined =>
  person && `${person.id} (${person.authenticated ? 'authenticated' : 'asserted'})`;

function outcomeText({ outcome }: DecisionReceipt): string {
  if (outcome.status === 'success') return `success: ${outcome.summary}`;
  if (outcome.status === 'unknown') return `unknown: ${outcome.reason}`;
  return `${outcome.code}: ${outcome.error}`;
}

function sandboxText({ artifacts = [] }: DecisionReceipt): string | undefined {
  const { sandbox, network } = artifacts.find(isJsonObject) ?? {};
  if (typeof sandbox !== 'string') return undefined;
  return `${sandbox}, ${network ? 'with' : 'without'} the network`;
}

/** Who allowed one call, and what came of it. */
export function receiptLines(receipt: DecisionReceipt): Line[] {
  const { tool, governance, invocations, outcome } = receipt;
  const { verdict, approvers, editedBy, deniedBy, settledBy } = governance;
  const args = invocations.at(-1)?.args ?? receipt.requestedArgs;
  const facts: [string, string | undefined][] = [
    ['arguments', args === undefined ? undefined : JSON.stringify(args)],
    ['policy', verdict && `${verdict.decision} (${verdict.rules.join(', ')})`],
    ['edited by', nameOf(editedBy)],
    ['approved by', approvers.map(nameOf).join(', ')],
    ['denied by', nameOf(deniedBy)],
    ['started', invocations.map(({ startedAt }) => timeText(startedAt)).join(', ') || 'never'],
    ['sandbox', sandboxText(receipt)],
    ['settled by', nameOf(settledBy)],
    ['violation', receipt.violation],
    ['subagent', receipt.childSessionId],
    ['outcome', outcomeText(receipt)],
  ];
  return [
    [MARKS[outcome.status], bold(tool)],
    ...facts.flatMap(([label, value]): Line[] =>
      value ? [[dim(`  ${label.padEnd(13)}`), brief(value, MAX_VALUE_CHARACTERS)]] : [],
    ),
  ];
}
