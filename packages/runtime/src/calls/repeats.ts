import type { PreparedCall, Rejection } from '@tollgate/toolset';
import type { Deed } from '@tollgate/types';
import type { Execution } from '../runner/execution.ts';
import type { Run } from '../runner/run.ts';
import { standingDeeds } from '../state/deeds.ts';
import type { Action, Deeds } from '../state/deeds.ts';
import type { Call } from '../state/state.ts';
import { environmentOf, prepare } from './environment.ts';
import { voidRequests } from './records.ts';

export const actionOf = ({ valid }: PreparedCall): Action => ({
  tool: valid.entry.name,
  hashes: valid.hashes,
});

const knownTo = ({ parent, state }: Run): Deeds[] =>
  parent ? [...knownTo(parent.run), state.deeds] : [state.deeds];

/** What a call would repeat, oldest first. A rerun is the same deed as the attempt that it reruns. */
export function repeatedBy(run: Run, call: Call, prepared: PreparedCall): Deed[] {
  const { effect, repeatable } = prepared.valid.entry;
  if (repeatable || effect === 'read') return [];
  const own = call.phase === 'started' ? call.deeds.at(-1) : undefined;
  return standingDeeds(knownTo(run), actionOf(prepared), own);
}

/** The call that a new one retries: an identical action that never reported success. */
export function retriedBy(run: Run, call: Call, prepared: PreparedCall): Deed['unsure'] {
  if (call.intent || call.retry || prepared.valid.entry.effect !== 'external') return undefined;
  return repeatedBy(run, call, prepared).at(-1)?.unsure;
}

/**
 * Makes a call the retry of an earlier one, with its key and its arguments, and asks the tool what
 * became of that. If it happened, its result is this call's too. Gives the call as it now is,
 * or nothing if it was edited or stopped meanwhile.
 */
export async function takeUpRetry(
  execution: Execution,
  call: Call,
  prepared: PreparedCall,
  { retry, ended }: NonNullable<Deed['unsure']>,
): Promise<PreparedCall | Rejection | undefined> {
  const { run, agent } = execution;
  const { edit } = call;
  const retrying = { ...call, retry, proposal: undefined };
  const same = await prepare(execution, retrying);
  if (same.kind === 'reject') return same;
  // A handler that was only given up on may yet act, whatever the tool says now.
  const said = ended
    ? await agent.dispatcher.reconcile(same, environmentOf(execution, retrying))
    : { outcome: 'unknown' as const };
  if (call.edit !== edit || run.signal.aborted) return undefined;

  const isCovered = ({ unsure }: Deed): boolean =>
    unsure?.ended === true && unsure.retry.idempotencyKey === retry.idempotencyKey;
  const stands = said.outcome === 'happened';
  const revised = (said.outcome === 'unknown' ? [] : repeatedBy(run, call, prepared))
    .filter(isCovered)
    .map((deed) => ({ ...deed, stands, unsure: undefined }));
  const callId = call.part.id;
  const { untrusted } = same.valid.entry;
  run.writer.record({ type: 'call_retried', callId, ...retry, revised, untrusted });
  if (said.outcome === 'happened') {
    voidRequests(run, call, 'it had happened already');
    run.writer.record({ type: 'call_finished', callId, outcome: said.result });
  }
  return same;
}
