import type { Claim, Commit, Exceeded, Journal, PortFailure } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';
import { codeOf } from '@tollgate/types/internal';
import { isUnwritable } from './outage.ts';

/**
 * Gives a way to try a failed commit again. A try whose fate is unknown may have been stored, and
 * the store then refuses the next. So from there on, a refusal is checked against the journal.
 */
export function appendAgain(
  { journal, sessionId, claim }: { journal: Journal; sessionId: SessionId; claim: Claim },
  commit: Commit,
  failure: PortFailure,
): () => Promise<boolean | Exceeded> {
  const last = commit.records.at(-1);
  let isInDoubt = failure.commit === 'unknown';

  async function wasStored(): Promise<boolean> {
    if (!isInDoubt || !last) return false;
    const { records } = await journal.read(sessionId, last.sequence - 1);
    return records[0]?.hash === last.hash;
  }

  return async () => {
    try {
      const answer = await claim.append(commit);
      return answer === true || (await wasStored()) || answer;
    } catch (error) {
      if (isUnwritable(error)) isInDoubt ||= error.commit === 'unknown';
      // Whoever has lost a claim that it did not give up must not go on, stored or not.
      const code = codeOf(error);
      const mayFollowOwn =
        code === 'sequence_conflict' || (code === 'claim_lost' && commit.release);
      if (mayFollowOwn && (await wasStored())) return true;
      throw error;
    }
  };
}
