import { MAIN_AGENT } from '../agent/agent.ts';
import { exhaustion, isOutOfBudget, tightest } from '../agent/limits.ts';
import type { SessionState } from '../state/state.ts';
import type { Turn } from '../state/turn.ts';
import type { Setup } from './invocation.ts';

/** Whether a limit is all that ended a session's latest turn, so that raising it lets the turn go on. */
export function isStoppedByLimit(state: SessionState, turn: Turn): boolean {
  const isOwnLatest = turn === state.turn && !turn.terms.delegatedBy;
  return isOwnLatest && !state.isHalted && isOutOfBudget(turn.ended?.ending);
}

/** Whether such a turn has room under this process's limits. */
export function hasRoomAgain(setup: Setup, state: SessionState, turn: Turn): boolean {
  const agent = setup.agents.get(MAIN_AGENT);
  if (!agent || !setup.hasModel || !isStoppedByLimit(state, turn)) return false;
  return !exhaustion(turn, tightest(agent.limits, { maxToolCalls: agent.capability.maxCalls }));
}
