import type { SubagentSession } from '@tollgate/ports';
import { defineCapability } from '@tollgate/toolset';
import type { Failure } from '@tollgate/types';
import type { Run } from '../runner/run.ts';
import { attendChild } from './delegation.ts';
import { finishUnknown, refuse } from './records.ts';

/** Gives every open call a truthful result and starts nothing, so that the history stays valid. */
export async function windDown(
  run: Run,
  children: SubagentSession,
  reason: Failure,
): Promise<void> {
  // A child of a stopped run stops too, and so winds itself down.
  run.stop(reason);
  for (const call of run.state.step) {
    if (call.phase === 'done') continue;
    if (call.intent?.child) {
      await attendChild(run, children, defineCapability({ effects: [] }), call);
    } else if (call.phase === 'started') {
      finishUnknown(run, call, 'It was interrupted.');
    } else {
      refuse(run, call, {
        reason: 'superseded',
        message: `The run ended (${reason.class}) before this call could go ahead.`,
      });
    }
  }
}
