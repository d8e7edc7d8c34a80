import type { RuntimeEvent } from '@tollgate/types';
import { REDACTED } from '@tollgate/types/internal';
import { present } from './call.ts';
import { foldCallEvent, openDirectCall, voidRequest } from './fold-calls.ts';
import { foldInboxEntry } from './fold-inbox.ts';
import { foldTurnEvent, keepTime, startTurn } from './fold-turn.ts';
import type { SessionState } from './state.ts';

/**
 * Advances the state by one event. It updates in place, so that a step costs the same however long
 * the session is, and it reads nothing but its arguments.
 */
export function fold(state: SessionState, event: RuntimeEvent): void {
  // Nothing says where a mark in another session's messages came from.
  state.hasShownMark ||=
    event.type === 'history_supplied'
      ? JSON.stringify(event.messages).includes(REDACTED)
      : event.redacted === true;
  state.length++;
  state.lastEvent = event;
  if ('inboxSequence' in event) return foldInboxEntry(state, event);
  if (event.type === 'turn_started' || event.type === 'call_opened') state.origin ??= event.origin;
  if (event.type === 'turn_started') return startTurn(state, event);

  const { turn } = state;
  if (turn && event.turnId && !(event.type === 'note' && turn.ended)) keepTime(turn, event);
  if (event.type === 'note') return;
  if (event.type === 'call_opened') return openDirectCall(state, event);
  if (event.type === 'request_voided') return voidRequest(state, event);
  if ('callId' in event)
    return foldCallEvent(state, present(state.calls.get(event.callId), 'call'), event);
  if (event.type !== 'attributes_set') return foldTurnEvent(state, present(turn, 'turn'), event);
  state.attributes = Object.freeze({ ...state.attributes, ...event.attributes });
}
