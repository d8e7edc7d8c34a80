import type { Note } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { RuntimeEvent } from '@tollgate/types';

const TOPIC = 'automation.v1';

export const noteOf = (entry: { readonly kind: string }): Note => ({
  topic: TOPIC,
  data: entry,
});

/** An entry as the text of the message that opens a run. Its first line is the topic. */
export const messageTextOf = (entry: { readonly kind: string }): string =>
  `${TOPIC}\n${JSON.stringify(entry)}`;

/** Whether a topic is that of automations. One of another version is refused by name. */
function isOurs(topic: string, sessionId: string): boolean {
  if (topic === TOPIC) return true;
  if (!/^automation\.v\d+$/.test(topic)) return false;
  const message = `${sessionId} holds ${topic}, and this version reads ${TOPIC}. Upgrade Tollgate.`;
  throw new TollgateError('journal_format_unsupported', message);
}

/** What an event holds for automations. It has been verified, so it is as it was written. */
export function entryIn(event: RuntimeEvent): unknown {
  if (event.type === 'note') return isOurs(event.topic, event.sessionId) ? event.data : undefined;
  // A steering message has no bearing on automations, whenever it comes.
  if (event.type !== 'user_message' || event.steeringId !== undefined) return undefined;
  const [topic = ''] = event.text.split('\n', 1);
  return isOurs(topic, event.sessionId) ? JSON.parse(event.text.slice(topic.length)) : undefined;
}
