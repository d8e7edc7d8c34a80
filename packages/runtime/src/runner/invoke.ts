import type { SubagentRequest, SubagentResult } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { InvocationId, RunId, SessionId, TurnId } from '@tollgate/types';
import { drive, failureOf } from '../agent/drive.ts';
import { checkRequest } from '../agent/request.ts';
import { ABORTED, Run } from '../agent/run.ts';
import { waitingAfterRun } from '../inbox/waiting.ts';
import { withSession } from '../journal/with-session.ts';
import { actionLines, inheritanceOf } from '../state/actions.ts';
import { present } from '../state/call.ts';
import { isFinal } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { begin } from './begin.ts';
import type { Invocation, Supervision } from './invocation.ts';
import { recordedResult, storedResult, unrecordedFailure } from './result.ts';
import type { RunResult } from './result.ts';
import type { Setup } from './setup.ts';

/** Starts a subagent's session, or goes on with it. */
async function runChild(
  setup: Setup,
  parent: Run,
  child: SubagentRequest,
): Promise<SubagentResult> {
  const { store, state: above, turn } = parent;
  const { sessionId, agent, task, lineage, callId, inherits, capability, budget } = child;
  const { source, caller, roles, runtimeInstanceId, orchestration } = turn.terms;
  // With a fixed invocation id, doing this again resumes the child, or returns its result.
  const invocationId = callId as string as InvocationId;
  const authority = { caller, roles, credential: parent.request.authority?.credential };
  const executionId = parent.borrowedLease && parent.operations.executionId;
  const checked = checkRequest({
    text: task,
    invocationId,
    source,
    authority,
    attributes: above.attributes,
    runtimeInstanceId,
    orchestration,
    lineage,
  });
  const stamp = {
    invocationId,
    runId: store.newId() as RunId,
    turnId: store.newId() as TurnId,
    branch: turn.branch,
  };

  const attachments = { from: above.sessionId, references: turn.attachments };

  await parent.writer.flush();
  const { result, state } = await invoke(
    setup,
    sessionId,
    {
      ...checked,
      stamp,
      agent,
      delegation: {
        callId,
        origin: above.origin,
        inherits,
        executionId,
        speakers: turn.speakers,
        attachments,
      },
    },
    {
      startedAt: store.now(),
      signals: [parent.signal],
      parent: { run: parent, capability, budget },
    },
  );
  const { status, finalOutput, failure } = result;
  const { spent, ended, lastEvent } = present(state.turn, 'turn');
  // Only its parent can resume a child, so the parent's call must stay open for as long as it may.
  if (failure && !isFinal(ended?.ending))
    throw new TollgateError(failure.class, failure.message ?? '');
  return {
    status,
    finalOutput,
    failure,
    lastEventId: lastEvent.id,
    spent,
    actions: actionLines(state.calls.values()),
    inherits: inheritanceOf(state),
  };
}

/** Drives a run that has begun, passing on aborts. */
async function supervise(setup: Setup, run: Run, signals: readonly AbortSignal[]): Promise<void> {
  const stop = (): void => run.stop(run.parent?.run.stopReason ?? ABORTED);
  for (const signal of signals) signal.addEventListener('abort', stop);
  if (signals.some(({ aborted }) => aborted)) stop();
  try {
    await drive(setup, run, { execute: (_operation, child) => runChild(setup, run, child) });
  } finally {
    for (const signal of signals) signal.removeEventListener('abort', stop);
  }
}

/** Claims a session and runs one request on it. Rejects only if the run could not begin. */
export function invoke(
  setup: Setup,
  sessionId: SessionId,
  invocation: Invocation,
  { startedAt, signals, listener, parent, precondition }: Supervision,
): Promise<{ readonly result: RunResult; readonly state: SessionState }> {
  const { store } = setup;
  const { request, output, windsDown } = invocation;
  return withSession(store, sessionId, { brief: windsDown }, async (writer) => {
    const { state, durable: events } = writer;
    writer.onDurable = listener;
    await precondition?.(state);
    const finished = await begin(writer, invocation, setup);
    if (finished) return { state, result: await storedResult(store, state, finished, output) };

    const run = new Run(writer, { request, output, startedAt, parent, onDelta: listener });
    try {
      await supervise(setup, run, signals);
    } catch (error) {
      await writer.abandon();
      // A child's parent must not take a broken journal for the child's outcome.
      if (parent) throw error;
      const known = { startedAt, finishedAt: store.now(), events, usage: run.turn.spent.usage };
      return {
        state,
        result: unrecordedFailure(
          sessionId,
          present(run.turn.run, 'run'),
          failureOf(run, error),
          known,
        ),
      };
    }
    for (const guard of run.waitingOn.values()) parent?.run.waitingOn.set(guard.sessionId, guard);
    const waiting = parent ? [] : await waitingAfterRun(store, state);
    return {
      state,
      result: await recordedResult(run.turn, output, { events, waiting, startedAt }),
    };
  });
}
