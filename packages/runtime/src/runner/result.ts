import type { Infer, Schema } from '@tollgate/toolset';
import type { CompiledSchema } from '@tollgate/toolset/internal';
import type { Failure, RunResult, SessionId } from '@tollgate/types';
import { waitingIn } from '../inbox/waiting.ts';
import type { SessionStore } from '../journal/session-store.ts';
import type { Stamp } from '../journal/session-writer.ts';
import { present } from '../state/call.ts';
import type { SessionState } from '../state/state.ts';
import { NOTHING_SPENT } from '../state/turn.ts';
import type { Turn } from '../state/turn.ts';

/** The type of a request's structured answer. */
export type OutputOf<Output> = Output extends Schema ? Infer<Output> : unknown;

/** The result of a run that has no ending in the journal. */
export function unrecordedFailure(
  sessionId: SessionId,
  { invocationId, runId, turnId }: Stamp,
  failure: Failure,
  known: Pick<RunResult, 'startedAt' | 'finishedAt'> & Partial<Pick<RunResult, 'events' | 'usage'>>,
): RunResult {
  const ids = { sessionId, invocationId, runId, turnId };
  const nothing = { waiting: [], events: [], usage: NOTHING_SPENT.usage };
  return { ...ids, status: 'failed', failure, ...nothing, ...known };
}

/** The result that a turn's last run recorded. */
export async function recordedResult(
  turn: Turn,
  schema: CompiledSchema | undefined,
  known: Pick<RunResult, 'events' | 'waiting'> & { readonly startedAt?: number },
): Promise<RunResult> {
  const { sessionId, invocationId, runId, turnId, time } = present(turn.run, 'run');
  const { ending, time: finishedAt } = present(turn.ended, 'ending');
  const { usage, cost, missingPrices } = turn.spent;
  const ids = { sessionId, invocationId, runId, turnId };
  const spent = { usage, ...(missingPrices ? { missingPrices } : cost > 0 && { cost }) };
  const times = { startedAt: known.startedAt ?? time, finishedAt };
  const result = { ...ids, status: ending.status, ...known, ...spent, ...times };
  if (ending.status === 'waiting') return result;
  if (ending.status === 'failed') return { ...result, failure: ending.failure };
  const completed = { ...result, finalOutput: turn.lastText };
  if (ending.output === undefined) return completed;
  // The journal holds JSON. A schema's defaults and transforms are applied on the way out.
  const output = structuredClone(ending.output);
  const checked = await schema?.check(output);
  return { ...completed, output: checked && 'value' in checked ? checked.value : output };
}

/** The result of a turn that is not being run now. Open requests belong to the latest turn. */
export async function storedResult(
  store: SessionStore,
  state: SessionState,
  turn: Turn,
  schema?: CompiledSchema,
): Promise<RunResult> {
  const waiting = turn === state.turn ? await waitingIn(store, state) : [];
  return recordedResult(turn, schema, { events: [], waiting });
}
