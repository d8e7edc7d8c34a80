import { InvocationId, TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import { parseOption } from '@tollgate/types/internal';
import { checkRequest } from '../agent/request.ts';
import { DirectCalls } from '../call/direct.ts';
import { send } from '../journal/send.ts';
import type { UnsentEntry } from '../journal/storable.ts';
import { withSession } from '../journal/with-session.ts';
import { openTurn } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { idsOf } from './invocation.ts';
import type { Setup } from './invocation.ts';
import { invoke } from './invoke.ts';
import { SendingOptions } from './steering.ts';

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
  const write = (seen: SessionState): UnsentEntry => ({
    type: 'cancel_requested',
    by,
    cancels,
    starting: cancels === undefined && !openTurn(seen) ? starting : undefined,
  });
  const { store } = setup;
  await send(store, sessionId, write, given.idempotencyKey);
  try {
    const turn = await withSession(store, sessionId, { brief: true }, (writer) => {
      writer.stamp = undefined;
      new DirectCalls(writer).heedCancels();
      return openTurn(writer.state);
    });
    if (!turn?.cancelRequested || turn.terms.delegatedBy) return;
    // Naming the invocation keeps this from starting another, should someone else get there first.
    const request = { sessionId, invocationId: turn.invocationId };
    await invoke(setup, {
      ...checkRequest(request),
      ...idsOf(store, request),
      purpose: 'wind_down',
    });
  } catch (error) {
    // The cancel is stored, and whoever holds the session next carries it out.
    if (!(error instanceof TollgateError)) throw error;
  }
}
