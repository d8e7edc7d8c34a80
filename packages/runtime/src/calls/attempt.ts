import type { Dispatched, Lease, PreparedCall } from '@tollgate/toolset';
import type { Outcome } from '@tollgate/types';
import { sendLateResult } from '../inbox/send.ts';
import type { Execution } from '../runner/execution.ts';
import { acts } from '../state/actions.ts';
import { present } from '../state/state.ts';
import type { Call } from '../state/state.ts';
import { environmentOf } from './environment.ts';
import { openRequest } from './records.ts';

/** `child`: the call goes on as its child. `lost`: why nobody knows the outcome. */
type Attempted = 'finished' | 'parked' | 'child' | { readonly lost: string };

function outcomeOf(dispatched: Exclude<Dispatched, { kind: 'suspended' }>): Outcome {
  if (dispatched.kind === 'finished') return dispatched.outcome;
  return { status: 'failure', code: dispatched.reason, error: dispatched.message, proven: true };
}

/** Runs the handler of a call whose intent is recorded, and records the outcome if it is known. */
export async function attempt(
  execution: Execution,
  call: Call,
  prepared: PreparedCall,
  lease: Lease,
  wasInDoubt: boolean,
): Promise<Attempted> {
  const { run, agent } = execution;
  const { callId, attempt: number, child } = present(call.intent, 'intent');
  const startedAt = run.setup.now();
  const media = run.media.forAttempt(callId, number, run.signal);
  try {
    const dispatched = await agent.dispatcher.dispatch(
      prepared,
      lease,
      environmentOf(execution, call, media),
    );
    const status = dispatched.kind === 'finished' ? dispatched.outcome.status : dispatched.kind;
    execution.trace({ kind: 'tool', name: call.part.name, startedAt, status, callId });
    if (dispatched.kind === 'suspended') {
      if (child) return 'child';
      openRequest(run, call, { kind: 'question', question: dispatched.question ?? '' });
      return 'parked';
    }

    const outcome = outcomeOf(dispatched);
    const { violation, artifacts, late } = dispatched.kind === 'finished' ? dispatched : {};
    if (outcome.status === 'unknown') {
      if (acts(call))
        void late?.then((result) =>
          sendLateResult(run.setup, run.state.sessionId, callId, number, result),
        );
      return { lost: outcome.reason };
    }
    // A rerun's failure says nothing of the attempt before it, which may well have happened.
    if (wasInDoubt && acts(call) && outcome.status === 'failure' && violation === undefined) {
      const error = outcome.shown ?? outcome.error;
      return { lost: `It was interrupted, and running it again failed: ${error}` };
    }
    const images = violation === undefined ? await media.keep() : undefined;
    run.writer.record({ type: 'call_finished', callId, outcome, violation, artifacts, images });
    return 'finished';
  } finally {
    media.close();
  }
}
