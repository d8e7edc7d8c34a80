import type { Json, RuntimeEvent } from '@tollgate/types';
import type { MediaReference, Quote } from '@tollgate/types/internal';
import { correctionText } from '@tollgate/types/internal/limit-text';

/** Something that a person or the model said. */
export interface Said {
  readonly kind: 'user' | 'assistant' | 'steering' | 'aside';
  readonly id: string;
  readonly by?: string;
  readonly text: string;
  readonly reasoning?: string;
  readonly quotes?: readonly Quote[];
  readonly media?: readonly MediaReference[];
}

/** The place of a call, and what was asked for. The server's account says what became of it. */
export interface Call {
  readonly kind: 'call';
  readonly id: string;
  readonly tool: string;
  readonly args: Json;
  readonly isDirect?: true;
}

/** Something that happened to the run itself. */
interface Remark {
  readonly kind: 'remark' | 'failure';
  readonly id: string;
  readonly text: string;
}

export type Entry = Said | Call | Remark;

const callOf = (id: string, tool: string, text: string): Call => ({
  kind: 'call',
  id,
  tool,
  args: JSON.parse(text) as Json,
});

function entriesOf(
  event: RuntimeEvent,
  caller: string | undefined,
  earlier: readonly Entry[],
  begun: ReadonlySet<string>,
): Entry[] {
  const { id } = event;
  const about = (callId: string, what: string): Entry[] => {
    const call = earlier.findLast((entry): entry is Call => entry.id === callId);
    return [{ kind: 'remark', id, text: `${call?.tool ?? 'A call'}: ${what}` }];
  };
  switch (event.type) {
    case 'user_message': {
      const { text, quotes, attachments: media, steeringId } = event;
      return steeringId ? [] : [{ kind: 'user', id, by: caller, text, quotes, media }];
    }
    case 'steering_received': {
      const { aside, by, text, quotes, attachments: media } = event;
      return [{ kind: aside ? 'aside' : 'steering', id, by: by?.id, text, quotes, media }];
    }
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
        .map((part) => callOf(part.id, part.name, part.arguments));
      return said.text || said.reasoning ? [said, ...calls] : calls;
    }
    case 'call_opened':
      return [{ ...callOf(event.callId, event.tool, event.arguments), isDirect: true }];
    case 'request_escalated':
      return about(event.callId, `escalated to the role ${event.role}`);
    case 'request_expired':
      return about(event.callId, 'expired before it was approved');
    case 'call_withdrawn':
      return about(
        event.callId,
        begun.has(event.callId)
          ? 'withdrawn by the agent after it had begun. That undoes nothing, but it is not tried again'
          : 'withdrawn by the agent',
      );
    case 'context_compacted':
      return [{ kind: 'remark', id, text: 'The earlier history was summarised' }];
    case 'total_corrected':
      return [{ kind: 'remark', id, text: correctionText(event) }];
    case 'run_ended': {
      if (event.ending.status !== 'failed') return [];
      const { class: cause, message = cause } = event.ending.failure;
      if (event.ending.retryAt !== undefined)
        return [{ kind: 'remark', id, text: `Paused, to try again: ${message}` }];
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
  const begun = new Set<string>();
  let caller: string | undefined;
  let isInRun = false;
  /** The invocation that a cancel would stop: an open one, or one with a correction to read. */
  let stoppable: string | undefined;
  for (const event of events) {
    if (event.type === 'turn_started') caller = event.terms.caller;
    if (event.type === 'call_started') begun.add(event.callId);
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

    entries.push(...entriesOf(event, caller, entries, begun));
  }
  return entries;
}
