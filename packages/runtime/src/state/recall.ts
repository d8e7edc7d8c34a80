// What a policy's `last` gives in a session, as it runs and when it is replayed.
import { deepFreeze } from '@tollgate/toolset/internal';
import type { PolicyMemory } from '@tollgate/toolset/internal';
import type { Json, JsonObject, SessionId } from '@tollgate/types';
import { parseJson, quoteNumbers } from '@tollgate/types/internal';
import type { SessionState } from './state.ts';
import type { Success } from './successes.ts';

export type Recall = Pick<PolicyMemory, 'last' | 'withKin'>;

type Member = Pick<SessionState, 'sessionId' | 'kin' | 'follows' | 'successes'>;

/** Gives nothing for a session that is not to be had. */
export type FindSession = (sessionId: SessionId) => Promise<Member | undefined>;

/** Which successes an asking of `last` may see. `isOwn` is false for those of its session's kin. */
type Sees = (
  tools: readonly string[],
  args: JsonObject,
) => (success: Success, isOwn: boolean) => boolean;

/** A number that a double cannot hold stays text, so that two long ids never pass for one. */
const parsed = (output: string): Json =>
  parseJson(output) === undefined ? output : deepFreeze(JSON.parse(quoteNumbers(output)) as Json);

/** A session, then its kin and theirs, the nearest first, and last those that it follows in a series. */
async function familyOf(state: Member, find: FindSession): Promise<Member[]> {
  const family = [state];
  const seen = new Set([state.sessionId]);
  for (const { kin } of family) {
    const unseen = [...kin].filter((sessionId) => !seen.has(sessionId) && seen.add(sessionId));
    for (const found of await Promise.all(unseen.map(find))) if (found) family.push(found);
  }
  const followed = await Promise.all(state.follows.map(find));
  return [...family, ...followed.filter((found) => found !== undefined)];
}

/** Otherwise a model could get round a rule by handing the call, or the lookup, to a subagent. */
export function recallIn(state: Member, find: FindSession, sees?: Sees): Recall {
  function lastIn(family: readonly Member[]): Recall['last'] {
    return (tools, args) => {
      const counts = sees?.(tools, args) ?? (() => true);
      const [newest] = family
        .flatMap((one) => one.successes.last(tools, args, (it) => counts(it, one === state)) ?? [])
        .sort((left, right) => right.time - left.time);
      return newest && { callId: newest.callId, result: (newest.result ??= parsed(newest.output)) };
    };
  }
  const withKin = async (): Promise<Recall['last']> => lastIn(await familyOf(state, find));
  const isAlone = state.kin.size + state.follows.length === 0;
  return { last: lastIn([state]), withKin: isAlone ? undefined : withKin };
}
