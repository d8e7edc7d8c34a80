import { InvocationId, TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import { parseOption } from '@tollgate/types/internal';
import { deliverIfUnheld, send } from '../inbox/send.ts';
import type { Letter } from '../inbox/send.ts';
import { SendingOptions } from '../inbox/steering.ts';
import { MAIN_AGENT } from '../setup/agents.ts';
import type { Setup } from '../setup/setup.ts';
import { openTurn } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { idsOf } from './ids.ts';
import { invoke } from './invoke.ts';
import { checkRequest } from './request.ts';

const CancelOptions = SendingOptions.extend({ invocationId: InvocationId.optional() });

/**
 * A holder stops when it reads the cancel. With none, the turn is wound down here and now. `starting`
 * is an invocation that this process has been asked to run, and may not have recorded yet.
 */
export async function cancel(
  setup: Setup,
  sessionId: SessionId,
  options: unknown = {},
  starting?: InvocationId,
): Promise<void> {
  const given = parseOption(CancelOptions, options, 'request_invalid', []);
  const { by, invocationId: cancels } = given;
  const write = (seen: SessionState): Letter => ({
    type: 'cancel_requested',
    by,
    cancels,
    starting: cancels === undefined && !openTurn(seen) ? starting : undefined,
  });
  await send(setup, sessionId, write, given.idempotencyKey);
  const state = await deliverIfUnheld(setup, sessionId);
  const turn = state && openTurn(state);
  if (!turn?.cancelRequested || turn.terms.delegatedBy) return;

  // Naming the invocation keeps this from starting another, should someone else get there first.
  const request = { sessionId, invocationId: turn.invocationId };
  const invocation = {
    ...checkRequest(request),
    stamp: idsOf(setup, request).stamp,
    agent: MAIN_AGENT,
    windsDown: true,
  };
  await invoke(setup, sessionId, invocation, {
    startedAt: setup.now(),
    signals: [],
    brief: true,
  }).catch((error: unknown) => {
    // The cancel is stored, and whoever holds the session next carries it out.
    if (!(error instanceof TollgateError)) throw error;
  });
}
