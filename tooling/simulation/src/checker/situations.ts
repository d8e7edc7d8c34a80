import type { EventOf, RuntimeEvent } from '@tollgate/types';
import type { Situation } from '../coverage.ts';
import { ACTIONS } from '../rules.ts';
import { editIn } from './intents.ts';
import type { CallFacts, Ledger } from './ledger.ts';

type Maybe = Situation | false | undefined;

function ofIntent(call: CallFacts, { lease, attempt }: EventOf<'call_started'>): Maybe[] {
  const approvers = lease.grantedBy.kind === 'person' ? lease.grantedBy.approvers.length : 0;
  return [
    approvers === 1 && 'actions approved by one',
    approvers === 2 && 'actions approved by two',
    call.requests.some(({ answers }) => answers.some(editIn)) && 'actions with edited arguments',
    call.session.parent && 'actions in a child',
    attempt > 0 && !call.isCleared && 'reruns',
  ];
}

function ofEvent(ledger: Ledger, event: RuntimeEvent): Maybe[] {
  const isChild = ledger.session(event.sessionId).parent !== undefined;
  switch (event.type) {
    case 'call_started': {
      const call = ledger.calls.get(event.callId);
      return call && ACTIONS.has(call.tool) ? ofIntent(call, event) : [];
    }
    case 'run_started':
      return [isChild && (event.resumes ? 'children reattached' : 'children')];
    case 'run_ended': {
      const reason = event.ending.status === 'failed' && event.ending.failure.class;
      return [reason === 'cancelled' && 'cancelled turns', reason === 'aborted' && 'aborted turns'];
    }
    case 'request_answered': {
      const { answer } = event;
      if (answer.kind === 'settle') {
        return [answer.outcome === 'happened' ? 'settled as happened' : 'settled as not happened'];
      }
      return [answer.kind === 'deny' && 'denials', answer.kind === 'reply' && 'questions answered'];
    }
    case 'request_opened':
      return [event.request.kind === 'unknown_outcome' && 'unknown outcomes'];
    case 'request_voided':
      return [/expired|changed|new reason/.test(event.reason) && 'approvals that lapsed'];
    case 'call_reconciled':
      return [event.happened ? 'reconciled as happened' : 'reconciled as not happened'];
    case 'call_rejected':
      return [event.reason === 'superseded' && 'superseded calls'];
    case 'steering_received':
      return ['corrections'];
    case 'context_compacted':
      return ['compactions'];
    case 'late_result':
      return ['late results'];
    default:
      return [];
  }
}

/** What an event shows to have been exercised. Ask before the ledger takes the event in. */
export function situationsOf(ledger: Ledger, event: RuntimeEvent): Situation[] {
  return ofEvent(ledger, event).filter((situation) => typeof situation === 'string');
}
