import { TollgateError } from '@tollgate/types';
import { parseOption } from '@tollgate/types/internal';
import type { SessionId } from '@tollgate/types';
import { z } from 'zod';
import { invoke } from '../runner/invoke.ts';
import { checkRequest, Name, UserText } from '../runner/request.ts';
import { idsOf } from '../runner/runner.ts';
import { MAIN_AGENT } from '../setup/agents.ts';
import type { Setup } from '../setup/setup.ts';
import { openTurn } from '../state/state.ts';
import { ActorOption } from './principal.ts';
import { deliverIfUnheld, send } from './send.ts';

const MAX_WAITING_MESSAGES = 1000;

const CancelOptions = z.strictObject({
  by: ActorOption.optional(),
  idempotencyKey: Name.optional(),
});
const SteerOptions = CancelOptions.extend({ text: UserText });

export async function steer(setup: Setup, sessionId: SessionId, options: unknown): Promise<void> {
  const { text, by, idempotencyKey } = parseOption(SteerOptions, options, 'request_invalid', []);
  await send(
    setup,
    sessionId,
    ({ steering, turn }) => {
      // A child has no next turn, so a message that missed its run would be lost.
      if (turn?.terms.delegatedBy) {
        throw new TollgateError('session_is_child', 'This is a subagent. Steer its parent.');
      }
      if (steering.size < MAX_WAITING_MESSAGES) return { type: 'steering_received', text, by };
      throw new TollgateError(
        'inbox_full',
        `${MAX_WAITING_MESSAGES} messages are waiting. Resume the session first.`,
      );
    },
    idempotencyKey,
  );
  await deliverIfUnheld(setup, sessionId);
}

/** A holder stops when it reads the cancel. With none, the turn is wound down here and now. */
export async function cancel(
  setup: Setup,
  sessionId: SessionId,
  options: unknown = {},
): Promise<void> {
  const { by, idempotencyKey } = parseOption(CancelOptions, options, 'request_invalid', []);
  await send(setup, sessionId, () => ({ type: 'cancel_requested', by }), idempotencyKey);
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
