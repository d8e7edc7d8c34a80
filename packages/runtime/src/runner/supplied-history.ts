import { parseArguments } from '@tollgate/toolset/internal';
import type { AssistantPart, CallId, Message, RuntimeEvent } from '@tollgate/types';
import { plainMessage } from '../state/history.ts';
import { outcomeText, rejectionText, userText } from '../state/wording.ts';
import type { CheckedRequest } from './request.ts';

type Result = Pick<Extract<Message, { role: 'tool' }>, 'text' | 'isError'>;

const NO_RESULT: Result = { text: 'No result was recorded.', isError: true };

function resultsIn(events: readonly RuntimeEvent[]): Map<CallId, Result> {
  const results = new Map<CallId, Result>();
  for (const event of events) {
    if (event.type === 'call_rejected')
      results.set(event.callId, { text: rejectionText(event), isError: true });
    if (event.type !== 'call_finished') continue;
    results.set(event.callId, {
      text: outcomeText(event.outcome, event.callId),
      isError: event.outcome.status !== 'success',
    });
  }
  return results;
}

/** Unlike the fold, this trusts nothing: any list of events gives a history that a provider accepts. */
function messagesIn(events: readonly RuntimeEvent[], newId: () => string): Message[] {
  const results = resultsIn(events);
  return events.flatMap((event): Message[] => {
    if (event.type === 'user_message')
      return [{ role: 'user', text: userText(event).toWellFormed() }];
    if (event.type !== 'model_response') return [];
    const answers: Message[] = [];
    const parts = event.parts.flatMap((part): AssistantPart[] => {
      if (part.type === 'reasoning') return [];
      if (part.type === 'text') return [{ type: 'text', text: part.text.toWellFormed() }];
      const [id, name] = [newId() as CallId, part.name.toWellFormed()];
      const { text, isError } = results.get(part.id) ?? NO_RESULT;
      answers.push({ role: 'tool', callId: id, tool: name, text: text.toWellFormed(), isError });
      return [
        {
          type: 'tool_call',
          id,
          name,
          arguments: 'args' in parseArguments(part.arguments) ? part.arguments : '{}',
        },
      ];
    });
    return [{ role: 'assistant', parts }, ...answers];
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
): { readonly messages: Message[]; readonly tainted: boolean } {
  const messages = [
    ...context.map(({ role, text }) => plainMessage(role, text)),
    ...messagesIn(runtimeContext, newId),
  ];
  return {
    messages: messages.filter((message) => message.role !== 'user' || message.text.trim() !== ''),
    tainted: runtimeContext.some(taints) || messages.some(({ role }) => role === 'tool'),
  };
}
