import type { Principal, Speaker } from '@tollgate/types';
import type { Turn } from './state.ts';

/** Notes that a turn acts on someone's words. What nobody is named for is the caller's. */
export function hear(turn: Turn, by: Principal | undefined): void {
  if (!by || by.id === turn.terms.caller) return;
  const speaker = { id: by.id, roles: by.roles };
  const isKnown = (known: Speaker): boolean => JSON.stringify(known) === JSON.stringify(speaker);
  if (!turn.speakers.some(isKnown)) turn.speakers = [...turn.speakers, speaker];
}

/** Everyone whose words a turn holds, but for the `caller` who now has them said again. */
export function voicesOf({ terms, speakers }: Turn, caller: string | undefined): Speaker[] {
  const first =
    terms.caller === undefined ? [] : [{ id: terms.caller, roles: terms.roles?.slice() }];
  return [...first, ...speakers].filter(({ id }) => id !== caller);
}
