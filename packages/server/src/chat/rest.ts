import type { Chat, ChatLog } from '@tollgate/host/internal/callers';
import type { RunResult } from '@tollgate/runtime';
import type { ChatStatus } from './messages.ts';

/** A chat that has nothing more to do by itself. */
export interface Rest {
  readonly status: ChatStatus;
  /** How its latest run ended. */
  readonly result: RunResult;
}

function statusOf({ status, failure, waiting }: RunResult, log: ChatLog): ChatStatus {
  // An action that a stop has cut short may have happened, so its user must not take it for undone.
  if (log.isHeldBack || ['cancelled', 'aborted'].includes(failure?.terminalStatus ?? ''))
    return waiting.some(({ kind }) => kind === 'unknown_outcome') ? 'waiting' : 'stopped';
  if (status !== 'waiting') return status;
  return waiting.length > 0 && waiting.every(({ kind }) => kind === 'question') ? 'asking' : status;
}

/** Where a chat rests, if it does, and if its log reaches that far. */
export function restOf({ latest }: Pick<Chat, 'latest'>, log: ChatLog): Rest | undefined {
  if (!latest || latest.status === 'running' || latest.runId !== log.endedRunId) return undefined;
  return log.hasNextTurn ? undefined : { status: statusOf(latest, log), result: latest };
}
