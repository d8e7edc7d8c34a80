import type { Budget, Failure } from '@tollgate/types';
import { present } from '../../state/call.ts';
import type { SessionState } from '../../state/state.ts';
import { exhaustion } from '../limits.ts';
import { isCompactionDue } from './compaction-plan.ts';
import type { Step } from './flow.ts';

/** What the next step depends on, besides the journal. */
export interface Conditions {
  readonly stop: Failure | undefined;
  /** A message is waiting in a session that this one is a child of. */
  readonly isParentSteered: boolean;
  readonly budget: Budget;
  readonly windowTokens: number;
  readonly overheadTokens: number;
}

const SUPERSEDED: Failure = {
  class: 'superseded',
  message: 'The user wrote meanwhile. Read that, and decide what is left to do.',
  terminalStatus: 'cancelled',
};

const fail = (failure: Failure): Step => ({ kind: 'end', ending: { status: 'failed', failure } });

export function nextStep(state: SessionState, conditions: Conditions): Step {
  const { stop, isParentSteered, budget, windowTokens, overheadTokens } = conditions;
  const turn = present(state.turn, 'turn');
  if (stop) return fail(stop);
  if (state.step.length > 0) return { kind: 'calls' };

  const exhausted = exhaustion(turn, budget);
  // With no budget left to act on it, a correction keeps waiting, and opens the next turn.
  if (state.steering.size > 0 && !exhausted) return { kind: 'steer' };
  if (turn.answer) return { kind: 'conclude' };
  if (exhausted) return fail(exhausted);
  if (isParentSteered) return fail(SUPERSEDED);
  if (isCompactionDue(state.history, overheadTokens, windowTokens)) return { kind: 'compact' };
  return { kind: 'model' };
}
