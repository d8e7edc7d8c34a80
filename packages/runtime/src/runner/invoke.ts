import type { SubagentRequest, SubagentResult, SubagentSession } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { Delta, InvocationId, RunId, RuntimeEvent, SessionId, TurnId } from '@tollgate/types';
import { deliver, sendLateResult } from '../inbox/send.ts';
import { waitingIn } from '../inbox/waiting.ts';
import { openWriter } from '../journal/session-writer.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import type { Setup } from '../setup/setup.ts';
import { actionLines, acts, inheritanceOf } from '../state/actions.ts';
import { isFinal, present } from '../state/state.ts';
import type { SessionState, Turn } from '../state/state.ts';
import { begin } from './begin.ts';
import type { Invocation } from './begin.ts';
import { drive, failureOf } from './drive.ts';
import { checkRequest } from './request.ts';
import { recordedResult, unrecordedFailure } from './result.ts';
import type { RunResult } from './result.ts';
import { ABORTED, Run } from './run.ts';
import type { Parentage } from './run.ts';

/** Hears each delta as it comes, and each event once it is durable. */
export type Listener = (item: RuntimeEvent | Delta) => void;

export interface Circumstances {
  readonly startedAt: number;
  /** The run stops when any of these aborts. */
  readonly signals: readonly AbortSignal[];
  readonly listener?: Listener;
  readonly parent?: Parentage;
  /** The run only winds down a cancelled turn, so others may wait for its claim. */
  readonly brief?: boolean;
  /** Sees the claimed session before anything is recorded, and throws to refuse. */
  readonly precondition?: (state: SessionState) => Promise<void>;
}

/** Outcomes that could not be stored are offered as evidence, to whoever goes on. */
async function salvage(setup: Setup, writer: SessionWriter): Promise<void> {
  await writer.abandon();
  const { state } = writer;
  for (const event of writer.lost) {
    if (event.type !== 'call_finished') continue;
    const call = present(state.calls.get(event.callId), 'call');
    if (!call.intent || !acts(call)) continue;
    await sendLateResult(setup, state.sessionId, event.callId, call.intent.attempt, event.outcome);
  }
}

/** Drives a run that has begun, passing on aborts and cancels. */
async function supervise(run: Run, signals: readonly AbortSignal[]): Promise<void> {
  const stop = (): void => run.stop(run.parent?.run.stopReason ?? ABORTED);
  for (const signal of signals) signal.addEventListener('abort', stop);
  if (signals.some(({ aborted }) => aborted)) stop();
  // A fault in the inbox comes up again at the next step, where it can end the run.
  run.writer.claim.watch(() => void run.catchUp().catch(() => undefined));
  try {
    await drive(run, childrenOf(run));
  } finally {
    for (const signal of signals) signal.removeEventListener('abort', stop);
  }
}

interface Invoked {
  readonly result: RunResult;
  readonly state: SessionState;
}

/** Claims a session and runs one request on it. Rejects only if the run could not begin. */
export async function invoke(
  setup: Setup,
  sessionId: SessionId,
  invocation: Invocation,
  circumstances: Circumstances,
): Promise<Invoked> {
  const { startedAt, signals, listener, parent, brief = false, precondition } = circumstances;
  const { request, output } = invocation;
  const { writer, unread } = await openWriter(setup.store, sessionId, setup, { brief });
  const { state } = writer;
  writer.onDurable = listener;

  // What was sent before this request belongs before it. A cancel sent since is meant for it.
  const firstNew = unread.findIndex(
    ({ type, sentAt }) => type === 'cancel_requested' && sentAt >= startedAt,
  );
  writer.take(firstNew === -1 ? unread : unread.slice(0, firstNew));
  let finished: Turn | undefined;
  try {
    await precondition?.(state);
    finished = await begin(writer, invocation, setup);
  } catch (error) {
    await deliver(writer).catch(() => undefined);
    throw error;
  }
  if (finished) {
    await deliver(writer);
    return {
      state,
      result: await recordedResult(finished, output, {
        events: [],
        waiting: await waitingIn(setup.store, state),
      }),
    };
  }

  const run = new Run({ setup, writer, request, output, startedAt, parent, onDelta: listener });
  const events = writer.durable;
  try {
    await supervise(run, signals);
  } catch (error) {
    await salvage(setup, writer);
    // A child's parent must not take a broken journal for the child's outcome.
    if (parent) throw error;
    const known = { startedAt, finishedAt: setup.now(), events, usage: run.turn.spent.usage };
    return { state, result: unrecordedFailure(sessionId, writer.stamp, failureOf(error), known) };
  }
  if (parent)
    for (const guard of run.waitingOn.values()) parent.run.waitingOn.set(guard.sessionId, guard);
  const waiting = parent ? [] : await waitingIn(setup.store, state);
  return { state, result: await recordedResult(run.turn, output, { events, waiting, startedAt }) };
}

async function runChild(parent: Run, child: SubagentRequest): Promise<SubagentResult> {
  const { setup, turn } = parent;
  const { sessionId, agent, task, lineage, callId, inherits, capability, budget } = child;
  const { source, caller, runtimeInstanceId, orchestration } = turn.terms;
  // With a fixed invocation id, doing this again resumes the child, or returns its result.
  const invocationId = callId as string as InvocationId;
  const authority = { caller, credential: parent.request.authority?.credential };
  const executionId = parent.borrowedLease && parent.executionId;
  const checked = checkRequest({
    text: task,
    invocationId,
    source,
    authority,
    runtimeInstanceId,
    orchestration,
    lineage,
  });
  const stamp = {
    invocationId,
    runId: setup.newId() as RunId,
    turnId: setup.newId() as TurnId,
    branch: turn.branch,
  };

  await parent.writer.flush();
  const { result, state } = await invoke(
    setup,
    sessionId,
    { ...checked, stamp, agent, delegation: { callId, inherits, executionId } },
    {
      startedAt: setup.now(),
      signals: [parent.signal],
      parent: { run: parent, capability, budget },
    },
  );
  const { status, finalOutput, failure } = result;
  const { spent, ended } = present(state.turn, 'turn');
  // Only its parent can resume a child, so the parent's call must stay open for as long as it may.
  if (failure && !isFinal(ended?.ending))
    throw new TollgateError(failure.class, failure.message ?? '');
  return {
    status,
    finalOutput,
    failure,
    spent,
    actions: actionLines(state.calls.values()),
    inherits: inheritanceOf(state),
  };
}

function childrenOf(run: Run): SubagentSession {
  return { execute: (_operation, child) => runChild(run, child) };
}
