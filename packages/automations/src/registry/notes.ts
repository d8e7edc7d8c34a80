import type { Note, Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { RuntimeEvent } from '@tollgate/types';

const TOPIC = 'automation.v1';

export const noteOf = (entry: { readonly kind: string }): Note => ({
  topic: TOPIC,
  data: entry,
});

/** What an event holds for automations. It has been verified, so it is as it was written. */
export function entryIn(event: RuntimeEvent): unknown {
  if (event.type !== 'note' || !event.topic.startsWith('automation.')) return undefined;
  if (event.topic === TOPIC) return event.data;
  const message = `${event.sessionId} holds ${event.topic}, and this version reads ${TOPIC}. Upgrade Tollgate.`;
  throw new TollgateError('journal_format_unsupported', message);
}

export const codeOf = (error: unknown): string | undefined =>
  error instanceof TollgateError ? error.code : undefined;

/** A session's verified events, or none if there is no such session. */
export function eventsOf(
  { records }: { readonly records: Runtime },
  sessionId: string,
): Promise<readonly RuntimeEvent[]> {
  return records.events(sessionId).catch((error: unknown) => {
    if (codeOf(error) === 'session_not_found') return [];
    throw error;
  });
}
