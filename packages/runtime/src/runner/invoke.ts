import type { SubagentRequest, SubagentResult } from '@tollgate/ports';
import { onAbort } from '@tollgate/ports/internal';
import type { RunResult } from '@tollgate/types';
import { ChildInterrupted, drive, failureOf } from '../agent/drive.ts';
import { checkRequest } from '../agent/request.ts';
import { ABORTED, Run } from '../agent/run.ts';
import { waitingAfterRun } from '../inbox/waiting.ts';
import { needsRun } from '../journal/needs-run.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import { withSession } from '../journal/with-session.ts';
import { present } from '../state/call.ts';
import { actionLines, inheritanceOf, isFinal } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { begin } from './begin.ts';
import { idsOf } from './invocation.ts';
import type { Invocation, Setup } from './invocation.ts';
import { recordedResult, storedResult, unrecordedFailure } from './result.ts';

/** Starts a subagent's session, or goes on with it. */
async function runChild(
  setup: Setup,
  run: Run,
  delegation: SubagentRequest,
): Promise<SubagentResult> {
  const { store, turn } = run;
  const { sessionId, task: text, lineage, callId: invocationId, capability, budget } = delegation;
  const { source, caller, roles, runtimeInstanceId, orchestration } = turn.terms;
  const authority = { caller, roles, credential: run.request.authority?.credential };
  const inherited = {
    source,
    authority,
    runtimeInstanceId,
    orchestration,
    attributes: run.state.attributes,
  };
  // With a fixed invocation id, doing this again resumes the child, or returns its result.
  const checked = checkRequest({ ...inherited, text, invocationId, lineage });
  const ids = idsOf(store, { sessionId, invocationId, branch: turn.branch });
  const parent = { run, capability, budget };

  await run.writer.flush();
  const { result, state } = await invoke(setup, {
    ...checked,
    ...ids,
    delegation,
    parent,
    signals: [run.signal],
  });
  const { status, finalOutput, failure } = result;
  const { spent, ended, lastEvent } = present(state.turn, 'turn');
  // Only its parent can resume a child, so the parent's call must stay open for as long as it may.
  if (failure && !isFinal(ended?.ending)) {
    const retryAt = ended?.ending.status === 'failed' ? ended.ending.retryAt : undefined;
    throw new ChildInterrupted(failure, retryAt);
  }
  const [actions, inherits] = [actionLines(state.calls.values()), inheritanceOf(state)];
  return { status, finalOutput, failure, lastEventId: lastEvent.id, spent, actions, inherits };
}

async function runClaimed(
  setup: Setup,
  writer: SessionWriter,
  invocation: Invocation,
): Promise<RunResult> {
  const { state, store } = writer;
  const events = writer.commits.durable;
  const { sessionId, output, startedAt, signals = [], parent, purpose } = invocation;
  writer.commits.onDurable = invocation.listener;
  // Someone else may have run it since the engine looked.
  const isAtRest = purpose === 'advance' && !(await needsRun(store, state));
  const finished = isAtRest ? state.turn : await begin(writer, invocation, setup);
  if (finished) return storedResult(store, state, finished, output);

  const run = new Run(writer, setup.sessionFactory, invocation);
  const stopListening = onAbort(signals, () => run.stop(parent?.run.stopReason ?? ABORTED));
  try {
    await drive(setup, run, { execute: (_operation, child) => runChild(setup, run, child) });
  } catch (error) {
    await writer.abandon();
    // A child's parent must not take a broken journal for the child's outcome.
    if (parent) throw error;
    const known = { startedAt, finishedAt: store.now(), events, usage: run.turn.spent.usage };
    return unrecordedFailure(sessionId, present(run.turn.run, 'run'), failureOf(run, error), known);
  } finally {
    stopListening();
  }
  for (const guard of run.waitingOn.values()) parent?.run.waitingOn.set(guard.sessionId, guard);
  const waiting = parent ? [] : await waitingAfterRun(store, state);
  return recordedResult(run.turn, output, { events, waiting, startedAt });
}

/** Claims a session and runs one request on it. Rejects only if the run could not begin. */
export function invoke(
  setup: Setup,
  invocation: Invocation,
): Promise<{ readonly result: RunResult; readonly state: SessionState }> {
  const brief = invocation.purpose === 'wind_down';
  return withSession(setup.store, invocation.sessionId, { brief }, async (writer) => ({
    result: await runClaimed(setup, writer, invocation),
    state: writer.state,
  }));
}
