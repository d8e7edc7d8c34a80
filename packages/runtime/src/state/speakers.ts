import { isDeepStrictEqual } from 'node:util';
import type { Principal, Speaker } from '@tollgate/types';
import type { Turn } from './state.ts';

/** Notes that a turn acts on someone's words. What nobody is named for is the caller's. */
export function hear(
  turn: Turn,
  by: Principal | undefined,
  how?: Pick<Speaker, 'onlyAnswered'>,
): void {
  if (!by || by.id === turn.terms.caller) return;
  const { id, roles } = by;
  const known = turn.speakers.find((one) => one.id === id && isDeepStrictEqual(one.roles, roles));
  if (known && (how || !known.onlyAnswered)) return;
  turn.speakers = [...turn.speakers.filter((one) => one !== known), { id, roles, ...how }];
}

/** Everyone whose words a turn holds, but for the `caller` who now has them said again. */
export function voicesOf({ terms, speakers }: Turn, caller: string | undefined): Speaker[] {
  const first =
    terms.caller === undefined ? [] : [{ id: terms.caller, roles: terms.roles?.slice() }];
  return [...first, ...speakers].filter(({ id }) => id !== caller);
}
