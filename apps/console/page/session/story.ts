import type { Json, Outcome, RuntimeEvent } from '@tollgate/types';
import type { MediaReference, Quote } from '../api/shapes.ts';

/** Something that a person or the model said. */
export interface Said {
  readonly kind: 'user' | 'assistant' | 'steering';
  readonly id: string;
  readonly by?: string;
  readonly text: string;
  readonly reasoning?: string;
  readonly quotes?: readonly Quote[];
  readonly media?: readonly MediaReference[];
}

/** One tool call, as it stands. */
export interface Call {
  readonly kind: 'call';
  readonly id: string;
  readonly tool: string;
  args: Json;
  state:
    | 'pending'
    | 'waiting'
    | 'running'
    | 'done'
    | 'failed'
    | 'denied'
    | 'refused'
    | 'superseded'
    | 'unknown';
  result?: string;
  /** It retries an identical call, and has not started. */
  isUnstartedRetry?: boolean;
  media?: readonly MediaReference[];
  childSessionId?: string;
  /** Who approved it, and the like. */
  readonly answers: string[];
}

/** Something that happened to the run itself. */
interface Remark {
  readonly kind: 'remark' | 'failure';
  readonly id: string;
  readonly text: string;
}

export type Entry = Said | Call | Remark;

export function outcomeText(outcome: Outcome): string {
  if (outcome.status === 'success') return outcome.output;
  return outcome.status === 'failure' ? outcome.error : outcome.reason;
}

const STATE_BY_STATUS = { success: 'done', failure: 'failed', unknown: 'unknown' } as const;
const ANSWERED = { approve: 'approved', deny: 'denied', reply: 'answered', settle: 'settled' };

/** In a word, why a call never started. */
export function refusalState(reason: string): Call['state'] {
  if (reason === 'approval_denied') return 'denied';
  return reason === 'superseded' ? reason : 'refused';
}

function amend(call: Call, event: RuntimeEvent): void {
  switch (event.type) {
    case 'request_opened':
      call.state = event.request.kind === 'unknown_outcome' ? 'unknown' : 'waiting';
      return;
    case 'request_answered': {
      const { answer, by } = event;
      const isEdit = answer.kind === 'approve' && answer.args !== undefined;
      call.answers.push(`${isEdit ? 'edited and ' : ''}${ANSWERED[answer.kind]} by ${by.id}`);
      if (answer.kind !== 'settle') return;
      call.state = answer.outcome === 'happened' ? 'done' : 'failed';
      call.result =
        answer.result ?? (answer.outcome === 'happened' ? 'It happened.' : 'It did not happen.');
      return;
    }
    case 'call_retried':
      call.isUnstartedRetry = true;
      return;
    case 'call_started':
      call.state = 'running';
      call.isUnstartedRetry = false;
      if (event.proposal.facts.repeats && event.attempt === 0) call.answers.push('a repeat');
      call.args = event.proposal.facts.args;
      call.childSessionId = event.child?.sessionId;
      return;
    case 'call_rejected':
      call.state = refusalState(event.reason);
      call.result = event.message;
      return;
    case 'call_finished':
      call.state = STATE_BY_STATUS[event.outcome.status];
      call.result = outcomeText(event.outcome);
      call.media = event.images;
      if (call.isUnstartedRetry) call.answers.push('not run again: it had happened');
      return;
    default:
      return;
  }
}

function entriesOf(event: RuntimeEvent, caller: string | undefined): Entry[] {
  const { id } = event;
  switch (event.type) {
    case 'user_message': {
      const { text, quotes, attachments: media, steeringId } = event;
      return steeringId ? [] : [{ kind: 'user', id, by: caller, text, quotes, media }];
    }
    case 'steering_received':
      return [{ kind: 'steering', id, by: event.by?.id, text: event.text }];
    case 'model_response': {
      const joined = (type: 'text' | 'reasoning'): string =>
        event.parts.map((part) => (part.type === type ? part.text : '')).join('');
      const said = {
        kind: 'assistant',
        id,
        text: joined('text'),
        reasoning: joined('reasoning'),
      } as const;
      const calls = event.parts
        .filter((part) => part.type === 'tool_call')
        .map((part): Call => {
          const args = JSON.parse(part.arguments) as Json;
          return {
            kind: 'call',
            id: part.id,
            tool: part.name,
            args,
            state: 'pending',
            answers: [],
          };
        });
      return said.text || said.reasoning ? [said, ...calls] : calls;
    }
    case 'context_compacted':
      return [{ kind: 'remark', id, text: 'The earlier history was summarised' }];
    case 'run_ended': {
      if (event.ending.status !== 'failed') return [];
      const { class: cause, message = cause } = event.ending.failure;
      if (cause === 'runtime_draining')
        return [{ kind: 'remark', id, text: 'Paused for a restart' }];
      return cause === 'cancelled' ? [] : [{ kind: 'failure', id, text: message }];
    }
    default:
      return [];
  }
}

/** A session's events, as the entries of a transcript. */
export function storyOf(events: readonly RuntimeEvent[]): Entry[] {
  const entries: Entry[] = [];
  /** By their own ids, and by those of their requests. */
  const calls = new Map<string, Call>();
  let caller: string | undefined;
  let isInRun = false;
  /** The invocation that a cancel would stop: an open one, or one with a correction to read. */
  let stoppable: string | undefined;
  for (const event of events) {
    if (event.type === 'turn_started') caller = event.terms.caller;
    if (event.type === 'run_started' && isInRun) {
      entries.push({ kind: 'remark', id: event.id, text: 'Resumed after a crash' });
    }
    if (event.type === 'run_started' || event.type === 'run_ended')
      isInRun = event.type === 'run_started';
    if (event.type === 'turn_started' || event.type === 'steering_received')
      stoppable = event.invocationId;
    if (event.type === 'run_ended' && event.ending.status === 'completed') stoppable = undefined;
    if (
      event.type === 'cancel_requested' &&
      stoppable &&
      (event.cancels ?? stoppable) === stoppable
    ) {
      const text = `Cancelled by ${event.by?.id ?? 'someone'}`;
      entries.push({ kind: 'remark', id: event.id, text });
      stoppable = undefined;
    }

    for (const entry of entriesOf(event, caller)) {
      entries.push(entry);
      if (entry.kind === 'call') calls.set(entry.id, entry);
    }
    const call =
      'callId' in event
        ? calls.get(event.callId)
        : 'requestId' in event && calls.get(event.requestId);
    if (!call) continue;
    if (event.type === 'request_opened') calls.set(event.requestId, call);
    amend(call, event);
  }
  return entries;
}
