import { parseArguments } from '@tollgate/toolset/internal';
import type { CallId, Message, RuntimeEvent } from '@tollgate/types';
import type { AssistantPart, EventBody } from '@tollgate/types/internal';
import { plainMessage } from '../state/history.ts';
import { AFTER_ASIDES, outcomeText, rejectionText, userText } from '../state/wording.ts';
import type { Carried } from './media/attachments.ts';
import type { CheckedRequest } from './request.ts';

/** A message from outside the session, and where its files are. */
export interface Brought {
  readonly message: Message;
  readonly attachments?: Carried;
  /** It is the one that a regeneration answers again. */
  readonly isAnswered?: boolean;
}

type Result = Pick<Extract<Message, { role: 'tool' }>, 'text' | 'isError'>;

const ATTACHMENT_ID = /^attachment-[0-9a-f]{32}$/;
const NO_RESULT: Result = { text: 'No result was recorded.', isError: true };

function resultsIn(events: readonly RuntimeEvent[]): Map<CallId, Result> {
  const results = new Map<CallId, Result>();
  for (const event of events) {
    if (event.type === 'call_rejected')
      results.set(event.callId, { text: rejectionText(event), isError: true });
    if (event.type !== 'call_finished') continue;
    const { callId, outcome } = event;
    const isError = outcome.status !== 'success';
    results.set(callId, { text: outcomeText(outcome, callId), isError });
  }
  return results;
}

/** Unlike the fold, this trusts nothing: any list of events gives a history that a provider accepts. */
function messagesIn(events: readonly RuntimeEvent[], newId: () => string): Brought[] {
  const results = resultsIn(events);
  let followsAside = false;
  return events.flatMap((event): Brought[] => {
    if (event.type === 'user_message') {
      const message = plainMessage('user', userText(event).toWellFormed());
      const references = event.attachments?.filter(({ id }) => ATTACHMENT_ID.test(id));
      return [{ message, attachments: references && { from: event.sessionId, references } }];
    }
    if (event.type !== 'model_response') return [];
    const gloss = followsAside && !event.aside ? [plainMessage('user', AFTER_ASIDES)] : [];
    followsAside = event.aside === true;
    const answers: Message[] = [];
    const parts = event.parts.flatMap((part): AssistantPart[] => {
      if (part.type === 'reasoning') return [];
      if (part.type === 'text') return [{ type: 'text', text: part.text.toWellFormed() }];
      const [id, name] = [newId() as CallId, part.name.toWellFormed()];
      const { text, isError } = results.get(part.id) ?? NO_RESULT;
      answers.push({ role: 'tool', callId: id, tool: name, text: text.toWellFormed(), isError });
      const args = 'args' in parseArguments(part.arguments) ? part.arguments : '{}';
      return [{ type: 'tool_call', id, name, arguments: args }];
    });
    return [...gloss, { role: 'assistant', parts } as const, ...answers].map((message) => ({
      message,
    }));
  });
}

/** A model's words may repeat anything that it had read, also in events that are not supplied. */
function taints(event: RuntimeEvent): boolean {
  if (event.type === 'turn_started') return event.inherits?.tainted === true;
  if (event.type === 'model_response') return event.tainted !== false;
  return event.type === 'user_message' && (event.quotes ?? event.attachments) !== undefined;
}

/** The history that a request brings. Nothing vouches for a tool result in it, so that taints. */
export function suppliedHistory(
  { context, runtimeContext = [] }: CheckedRequest,
  newId: () => string,
): { readonly messages: Brought[]; readonly tainted: boolean } {
  const messages = [
    ...context.map(({ role, text }) => ({ message: plainMessage(role, text) })),
    ...messagesIn(runtimeContext, newId),
  ];
  return {
    messages: messages.filter(
      ({ message }) => message.role !== 'user' || message.text.trim() !== '',
    ),
    tainted: runtimeContext.some(taints) || messages.some(({ message }) => message.role === 'tool'),
  };
}

export function historyToSupply(
  brought: readonly Brought[],
): Extract<EventBody, { type: 'history_supplied' }> {
  const attachments = brought.flatMap(({ attachments: files, isAnswered }, message) =>
    files ? { message, references: [...files.references], ...(isAnswered && { isAnswered }) } : [],
  );
  return {
    type: 'history_supplied',
    from: 'request',
    messages: brought.map(({ message }) => message),
    attachments: attachments.length > 0 ? attachments : undefined,
  };
}
