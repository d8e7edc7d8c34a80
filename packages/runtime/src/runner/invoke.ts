import type { SessionId } from '@tollgate/types';
import { deliver, sendLateResult } from '../inbox/send.ts';
import { waitingAfterRun } from '../inbox/waiting.ts';
import { openWriter } from '../journal/session-writer.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import type { Setup } from '../setup/setup.ts';
import { acts } from '../state/actions.ts';
import { present } from '../state/state.ts';
import type { Turn } from '../state/state.ts';
import { begin } from './begin.ts';
import { runChild } from './child.ts';
import { drive, failureOf } from './drive.ts';
import type { Circumstances, Invocation, Invoked } from './invocation.ts';
import { recordedResult, storedResult, unrecordedFailure } from './result.ts';
import { ABORTED, Run } from './run.ts';

/** Outcomes that could not be stored are offered as evidence, to whoever goes on. */
async function salvage(setup: Setup, writer: SessionWriter): Promise<void> {
  // A claim that cannot be given up runs out by itself.
  await writer.abandon().catch(() => undefined);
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
    await drive(run, { execute: (_operation, child) => runChild(run, child, invoke) });
  } finally {
    for (const signal of signals) signal.removeEventListener('abort', stop);
  }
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

  writer.take(unread);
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
    return { state, result: await storedResult(setup.store, state, finished, output) };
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
    return {
      state,
      result: unrecordedFailure(sessionId, writer.stamp, failureOf(run, error), known),
    };
  }
  if (parent)
    for (const guard of run.waitingOn.values()) parent.run.waitingOn.set(guard.sessionId, guard);
  const waiting = parent ? [] : await waitingAfterRun(setup.store, state);
  return { state, result: await recordedResult(run.turn, output, { events, waiting, startedAt }) };
}
