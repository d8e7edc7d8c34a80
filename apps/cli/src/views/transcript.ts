import type { EventOf, Json, RuntimeEvent } from '@tollgate/types';
import type { Answer } from '@tollgate/types/internal';
import { bold, dim, prefixed, prose, red, yellow } from '../terminal/line.ts';
import type { Line } from '../terminal/line.ts';
import { callTitle, outcomeLine, problemLine } from './call.ts';

const WAITS_FOR = {
  approval: 'needs approval',
  question: 'needs an answer',
  unknown_outcome: 'may or may not have happened',
};

export const responseText = ({ parts }: EventOf<'model_response'>): string =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('');

export const messageLines = (text: string): Line[] => prefixed(bold('> '), prose(text));

function answerText(answer: Answer): string {
  switch (answer.kind) {
    case 'approve':
      return answer.args === undefined ? 'approved' : 'approved with other arguments';
    case 'deny':
      return answer.reason ? `denied (${answer.reason})` : 'denied';
    case 'reply':
      return `answered ${JSON.stringify(answer.value)}`;
    case 'settle':
      return `settled as ${answer.outcome}`;
  }
}

/** Turns a session's events, given in order, into lines. */
export class Transcript {
  /** By the id of a call, and of each of its requests. */
  readonly #titles = new Map<string, string>();
  /** The retries that have not started. */
  readonly #retries = new Set<string>();
  #previous?: RuntimeEvent;

  titleOf(id: string): string {
    return this.#titles.get(id) ?? 'a call';
  }

  /** What is worth saying while a run goes on: one line for each call, and any surprise. */
  progress(event: RuntimeEvent): Line[] {
    const previous = this.#previous;
    this.#previous = event;
    switch (event.type) {
      case 'model_response':
        for (const part of event.parts) {
          if (part.type !== 'tool_call') continue;
          this.#titles.set(part.id, callTitle(part.name, JSON.parse(part.arguments) as Json));
        }
        return [];
      case 'call_retried':
        this.#retries.add(event.callId);
        return [];
      case 'call_started': {
        this.#retries.delete(event.callId);
        // An approver may have changed the arguments.
        const { tool, args } = event.proposal.facts;
        this.#titles.set(event.callId, callTitle(tool, args));
        return [];
      }
      case 'request_opened':
        this.#titles.set(event.requestId, this.titleOf(event.callId));
        return previous?.type === 'request_voided' && event.request.kind === 'approval'
          ? [[yellow(`The earlier request is void, because ${previous.reason}.`)]]
          : [];
      case 'call_finished': {
        const found = this.#retries.has(event.callId) ? ' (not run again: it had happened)' : '';
        return [outcomeLine(this.titleOf(event.callId) + found, event.outcome)];
      }
      case 'call_rejected':
        return [problemLine(this.titleOf(event.callId), `Not run: ${event.message}`)];
      case 'context_compacted':
        return [[dim('The earlier history was replaced by a summary.')]];
      default:
        return [];
    }
  }

  /** The same, with what people and the model said. */
  everything(event: RuntimeEvent): Line[] {
    const isFirst = this.#previous === undefined;
    const progress = this.progress(event);
    switch (event.type) {
      case 'turn_started':
        return isFirst ? [] : [''];
      case 'user_message':
        return event.steeringId ? [] : messageLines(event.text);
      // Shown as it arrives, since after a cancel the model may never be given it.
      case 'steering_received':
        return [[dim(`${event.by?.id ?? 'The caller'} steered:`)], ...messageLines(event.text)];
      case 'model_response': {
        const text = responseText(event).trimEnd();
        return text === '' ? [] : prose(text);
      }
      case 'request_opened': {
        const waitsFor = yellow(`  ${WAITS_FOR[event.request.kind]}`);
        return [...progress, [yellow('? '), this.titleOf(event.callId), waitsFor]];
      }
      case 'request_answered': {
        const title = this.titleOf(event.requestId);
        return [[dim(`  ${event.by.id} ${answerText(event.answer)}: ${title}`)]];
      }
      case 'run_ended': {
        const { ending } = event;
        if (ending.status !== 'failed') return [];
        return [[red(ending.failure.message ?? ending.failure.class)]];
      }
      default:
        return progress;
    }
  }
}
