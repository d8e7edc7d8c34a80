// What is said while a response's calls wait. A provider takes nothing between calls and their results,
// so it enters the history after those.
import { clip } from '@tollgate/toolset/internal';
import type { Call } from './call.ts';
import { append, entryOf } from './history.ts';
import type { Remark, SessionState } from './state.ts';
import { AFTER_ASIDES } from './wording.ts';

const MAX_SHOWN_REMARKS = 50;
const MAX_REMARK_CHARACTERS = 2000;

/** Whether an aside holds a call until the model has read it. Any other is simply decided again. */
export const outlastsAside = ({ askedId, intent }: Call): boolean =>
  askedId !== undefined || (intent !== undefined && intent.proposal.facts.effect !== 'read');

/** What a person who is asked about the open calls should know, read by the model yet or not. */
export function remarksOf({ asides, steering }: SessionState): Remark[] {
  const unread = [...steering.values()].map(({ text, by, sentAt }): Remark => ({
    role: 'user',
    text,
    at: sentAt,
    by: by?.id,
  }));
  return [...asides.map(({ remark }) => remark), ...unread]
    .slice(-MAX_SHOWN_REMARKS)
    .map((remark) => ({ ...remark, text: clip(remark.text, MAX_REMARK_CHARACTERS) }));
}

/** Call it once the step's results are in the history. */
export function appendAsides(state: SessionState): void {
  const last = state.asides.at(-1);
  if (!last) return;
  for (const { entry } of state.asides) append(state.history, entry);
  const gloss = entryOf({ role: 'user', text: AFTER_ASIDES }, last.entry.eventId);
  append(state.history, { ...gloss, isGloss: true });
  state.asides = [];
}
