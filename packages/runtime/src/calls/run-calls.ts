import { runSchedule } from '@tollgate/toolset';
import type { Job, PreparedCall } from '@tollgate/toolset';
import { sameGuards } from '../journal/session-writer.ts';
import type { Execution } from '../runner/execution.ts';
import { keysOf } from '../state/deeds.ts';
import type { Call } from '../state/state.ts';
import { askAhead } from './admission.ts';
import { advanceCall } from './advance-call.ts';
import type { Scheduled } from './advance-call.ts';
import { attendChild } from './delegation.ts';
import { dropSettledDoubts } from './doubts.ts';
import { prepare } from './environment.ts';
import { isInDoubt, refuse } from './records.ts';
import { recover } from './recovery.ts';
import { actionOf } from './repeats.ts';

const NOTHING = { reads: [], writes: [] };

/** What a call shares with an identical action, so that the later one knows of the earlier. */
function twinKeysOf(prepared: PreparedCall): string[] {
  const { effect, repeatable } = prepared.valid.entry;
  return effect === 'read' || repeatable ? [] : keysOf(actionOf(prepared));
}

/** One pass over the open calls: each gets as far as it can. */
async function advanceStep(execution: Execution): Promise<void> {
  const { run, agent, sessions, capability } = execution;
  const calls = run.state.step;
  await dropSettledDoubts(run);
  for (const call of calls) if (call.phase === 'started') await recover(execution, call);

  const jobs: Job[] = [];
  const scheduled: Scheduled[] = [];
  const starting = new Set<Call>();
  const lastByAction = new Map<string, number>();
  for (const call of calls) {
    if (call.phase === 'done') continue;
    if (call.intent?.child) {
      jobs.push({
        footprint: NOTHING,
        serial: true,
        run: () => attendChild(run, sessions.subagent, capability, call),
      });
    } else if (call.intent && isInDoubt(call)) {
      // It only holds its place, so that the calls which must follow it wait too.
      jobs.push({
        footprint: call.intent.proposal.facts.footprint,
        serial: false,
        run: async () => false,
      });
    } else {
      const { edit } = call;
      const prepared = await prepare(execution, call);
      if (prepared.kind === 'reject') {
        refuse(run, call, prepared);
        continue;
      }
      const one = { call, prepared, edit, starting };
      const keys = twinKeysOf(prepared);
      const after = keys.flatMap((key) => lastByAction.get(key) ?? []);
      for (const key of keys) lastByAction.set(key, jobs.length);
      // A twin is not asked about ahead, since its turn will show whether it is a repeat.
      if (after.length === 0) scheduled.push(one);
      jobs.push({
        footprint: prepared.footprint,
        serial: prepared.serial,
        after,
        run: () => advanceCall(execution, one),
      });
    }
  }
  await runSchedule(jobs, agent.limits.maxParallelCalls);
  // What a child has done is known only once it ends, so until then a repeat cannot be told.
  const hasChild = calls.some(({ intent, phase }) => intent?.child && phase !== 'done');
  for (const { call, prepared } of scheduled) {
    const mayRepeatChild = hasChild && twinKeysOf(prepared).length > 0;
    if (call.phase === 'pending' && !mayRepeatChild) await askAhead(execution, call, prepared);
  }
}

/** Runs the open calls. False if some must wait for a person. */
export async function runCalls(execution: Execution): Promise<boolean> {
  const { run } = execution;
  for (;;) {
    const guards = run.guards();
    run.waitingOn.clear();
    await advanceStep(execution);
    if (run.state.step.length === 0 || run.stopReason) return true;
    // What came in during the pass may have freed a call that it parked.
    await run.catchUp();
    if (!sameGuards(guards, run.guards())) continue;
    for (const guard of guards) run.waitingOn.set(guard.sessionId, guard);
    return false;
  }
}
