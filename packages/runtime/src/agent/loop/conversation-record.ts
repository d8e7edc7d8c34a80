import type { ConversationMessage } from '@tollgate/ports';
import type { EventOf, Json, Message, RuntimeEvent } from '@tollgate/types';
import { callText, present } from '../../state/call.ts';
import type { Call } from '../../state/call.ts';
import { plainMessage, textOf } from '../../state/history.ts';
import type { SessionState } from '../../state/state.ts';
import type { Turn } from '../../state/turn.ts';
import { outcomeText, rejectionText, withDescriptions, withEdit } from '../../state/wording.ts';

export const ELSEWHERE = 'It stayed in the session that it was sent to.';

/** Messages that are stored together: what one person said, or a response with its calls' results. */
export type Exchange = readonly ConversationMessage[];

function askedIn({ sessionId: from, text, attachments = [] }: EventOf<'user_message'>): Exchange {
  const message = plainMessage('user', withDescriptions(text, attachments, ELSEWHERE));
  if (attachments.length === 0) return [message];
  // JSON has no `undefined`, which a reference has for a name that was not given.
  const files = JSON.parse(JSON.stringify({ from, references: attachments })) as Json;
  return [{ ...message, attachments: files }];
}

/** As the model was told it, but with no advice to recall the rest, which another session cannot. */
function resultText({ id, ended, outcome: known }: Call): string {
  if (ended?.type === 'call_rejected') return rejectionText(ended);
  const outcome = present(known, 'outcome');
  if (outcome.status === 'unknown' || outcome.shown === undefined) return outcomeText(outcome, id);
  const excerpt = `${outcome.shown}\n[This result is shortened.]`;
  const field = outcome.status === 'success' ? 'output' : 'error';
  return outcomeText({ ...outcome, [field]: excerpt, shown: undefined }, id);
}

function stepOf(text: string, calls: readonly Call[]): Exchange {
  const parts = [
    ...(text.trim() === '' ? [] : [{ type: 'text', text } as const]),
    ...calls.map(
      ({ id, tool, requested }) =>
        ({ type: 'tool_call', id, name: tool, arguments: requested.arguments }) as const,
    ),
  ];
  const results = calls.map((call): Message => {
    const { id: callId, tool, edit, outcome } = call;
    const isError = outcome?.status !== 'success';
    return {
      role: 'tool',
      callId,
      tool,
      text: withEdit(edit?.arguments, resultText(call)),
      isError,
    };
  });
  return parts.length === 0 ? [] : [{ role: 'assistant', parts }, ...results];
}

/** A reader may never hear more of this turn, so it is told where the calls with no result stood. */
function stopOf({ ending }: EventOf<'run_ended'>, open: ReadonlyMap<Call, boolean>): Exchange {
  if (ending.status === 'completed') return [];
  const how =
    ending.status === 'waiting'
      ? 'paused here, for a person'
      : `stopped here (${ending.failure.class})`;
  const lines = [...open].map(([call, hasStarted]) => {
    const standing = hasStarted
      ? 'started, with no outcome. It may have happened. Do not repeat it.'
      : 'not run so far. Its own session may yet run it.';
    return `- ${callText(call)}: ${standing}`;
  });
  return [plainMessage('user', [`[The turn ${how}.]`, ...lines].join('\n'))];
}

/** What settles a call that was still open is a person's answer. */
const endOf = ({ phase, ended, inputs }: Call): string | undefined =>
  phase === 'done' ? (ended?.id ?? inputs.at(-1)) : undefined;

/** An answer is sent before its run's ending is stored, so after a crash more may follow it. */
const endsStretch = (event: RuntimeEvent): boolean =>
  event.type === 'run_ended' ||
  (event.type === 'model_response' &&
    !event.aside &&
    event.parts.every(({ type }) => type !== 'tool_call'));

function stretchesIn(events: readonly RuntimeEvent[]): RuntimeEvent[][] {
  const stretches: RuntimeEvent[][] = [[]];
  for (const event of events) {
    stretches.at(-1)?.push(event);
    if (endsStretch(event)) stretches.push([]);
  }
  return stretches;
}

/**
 * What each stretch of a turn's events adds to its conversation. A stretch ends wherever it may have
 * been sent. A call is told by the stretch that ends it.
 */
export function exchangesByStretch(
  state: SessionState,
  { opening }: Turn,
  events: readonly RuntimeEvent[],
): Exchange[][] {
  /** The model's calls that no stretch has told yet, and whether each has started. */
  const open = new Map<Call, boolean>();
  // A regeneration answers a message of an earlier turn.
  const repeated = opening && !events.some(({ id }) => id === opening.id) ? [askedIn(opening)] : [];
  return stretchesIn(events).map((stretch, index) => {
    const told = index === 0 ? repeated : [];
    const ids = new Set<string | undefined>(stretch.map(({ id }) => id));
    for (const event of stretch) {
      if (event.type === 'user_message') told.push(askedIn(event));
      if (event.type === 'notice') told.push([plainMessage('user', event.text)]);
      if (event.type === 'model_response') {
        const calls = event.parts.flatMap((part) =>
          part.type === 'tool_call' ? present(state.calls.get(part.id), 'call') : [],
        );
        for (const call of calls) if (!ids.has(endOf(call))) open.set(call, false);
        const ended = calls.filter((call) => !open.has(call));
        told.push(stepOf(textOf({ role: 'assistant', parts: event.parts }), ended));
      }
      for (const call of open.keys()) {
        if (event.type === 'call_started' && event.callId === call.id) open.set(call, true);
        if (endOf(call) === event.id && open.delete(call)) told.push(stepOf('', [call]));
      }
    }
    const last = stretch.at(-1);
    const hasNews = told.length > 0 || stretch.some(({ type }) => type === 'call_started');
    if (hasNews && last === events.at(-1) && last?.type === 'run_ended')
      told.push(stopOf(last, open));
    return told.filter((exchange) => exchange.length > 0);
  });
}
