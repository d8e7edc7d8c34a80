import type { Ruling } from '@tollgate/toolset';
import { RECALL_TOOL } from '@tollgate/toolset/internal';
import type { CallFacts } from '@tollgate/types';
import type { Ledger } from '../ledger/ledger.ts';
import { grantedDigestOf, readRegistry } from '../registry/registry.ts';
import type { Grant } from '../registry/state.ts';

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

/** Allows what both the runtime's policy and the grant allow. It never asks. */
export async function ruleOn(ledger: Ledger, facts: CallFacts): Promise<Ruling> {
  const { decision, rules, reason } = await ledger.setup.policy.decide(facts);
  const name = rules.join(', ');
  if (decision === 'deny') return { decision, name, reason };
  if (decision === 'ask')
    return { decision: 'deny', name, reason: 'it needs a person, and an automation asks nobody.' };
  // Two tool steps may mean the same action. A model that takes one twice does not.
  if (facts.effect === 'external' && facts.repeats && facts.sessionId !== ledger.run.id) {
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
