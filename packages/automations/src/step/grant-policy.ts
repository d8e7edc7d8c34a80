import type { PolicyFunction } from '@tollgate/runtime';
import type { Ruling } from '@tollgate/toolset';
import { RECALL_TOOL } from '@tollgate/toolset/internal';
import type { CallFacts } from '@tollgate/types';
import { grantedDigestOf, readRegistry } from '../registry/registry.ts';
import type { Grant } from '../registry/state.ts';
import type { Ledger } from '../run/ledger.ts';

/** The grant of the run's revision as it stands now, if it covers these tools as they are now. */
export async function grantFor(
  { setup, run, digest: pinned }: Ledger,
  tools: readonly string[],
): Promise<Grant | undefined> {
  const { definition, revision } = run.terms;
  const { grants, digests } = await readRegistry(setup, definition.name);
  // An automation that was deleted and published again starts its numbers again.
  if (digests[revision - 1] !== pinned) return undefined;
  const grant = grants.get(revision);
  function isCovered(name: string): boolean {
    const granted = grant?.operations.find(({ tool }) => tool === name)?.digest;
    const entry = setup.tools.get(name)?.entry;
    if (granted === undefined || !entry) return false;
    return granted === entry.digest || granted === grantedDigestOf(entry);
  }
  return tools.every(isCovered) ? grant : undefined;
}

async function rule(ledger: Ledger, facts: CallFacts): Promise<Ruling> {
  const { decision, rules, reason } = await ledger.setup.policy.decide(facts);
  const name = rules.join(', ');
  if (decision === 'deny') return { decision, name, reason };
  if (decision === 'ask')
    return { decision: 'deny', name, reason: 'it needs a person, and an automation asks nobody.' };
  if (facts.effect === 'external' && facts.repeats) {
    const reason = 'this step has already taken this very action, or may have.';
    return { decision: 'deny', name: 'repeat', reason };
  }

  // Last, so that as little as can be comes between these two and the intent.
  const grant = await grantFor(ledger, facts.tool === RECALL_TOOL ? [] : [facts.tool]);
  if (!grant) return { decision: 'deny', name: 'grant', reason: 'it is not granted.' };
  if (ledger.halt) return { decision: 'deny', name: ledger.halt, reason: 'the run has stopped.' };
  const { definition, revision } = ledger.run.terms;
  return { decision, name: `grant of ${definition.name}@${revision} by ${grant.by.id}` };
}

/** Allows what both the runtime's policy and the grant allow. It never asks. */
export function grantPolicy(ledger: Ledger, flush: () => Promise<unknown>): PolicyFunction {
  const { definition, revision } = ledger.run.terms;
  return {
    version: `${definition.name}@${revision}`,
    async decide(facts) {
      // An earlier call of this response may have ended as unknown. The run hears of it on commit.
      if (facts.effect !== 'read') await flush();
      return rule(ledger, facts);
    },
  };
}
