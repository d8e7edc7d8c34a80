import type { RuntimeOptions } from '@tollgate/runtime';
import { defineCapability } from '@tollgate/toolset';
import type { Policy, Ruling } from '@tollgate/toolset';
import { asOption, narrow, RECALL_TOOL } from '@tollgate/toolset/internal';
import type { PolicyMemory } from '@tollgate/toolset/internal';
import type { CallFacts, Verdict } from '@tollgate/types';
import { toolsOf } from '../definition/checked.ts';
import type { Step } from '../definition/checked.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { RunState } from '../ledger/state.ts';
import { grantedDigestOf, readRegistry } from '../registry/registry.ts';
import { toolsFor } from '../setup/setup.ts';
import type { Grant } from '../setup/shapes.ts';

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
async function ruleOn(
  ledger: Ledger,
  facts: CallFacts,
  { decision, rules, reason }: Verdict,
): Promise<Ruling & { name: string }> {
  const name = rules.join(', ');
  if (decision === 'deny') return { decision, name, reason };
  if (decision === 'ask')
    return { decision: 'deny', name, reason: 'it needs a person, and an automation asks nobody.' };
  // Two tool steps may mean the same action. A model that takes one twice does not.
  if (facts.effect === 'external' && facts.repeats && facts.sessionId !== ledger.run.id) {
    const reason = 'this step has already taken this very action, or may have.';
    return { decision: 'deny', name: 'repeat', reason };
  }

  // Last, so that as little as can be comes between these and the intent.
  await ledger.heedHold();
  const grant = await grantFor(ledger, facts.tool === RECALL_TOOL ? [] : [facts.tool]);
  if (!grant) return { decision: 'deny', name: 'grant', reason: 'it is not granted.' };
  if (ledger.halt) return { decision: 'deny', name: ledger.halt, reason: 'the run has stopped.' };
  const { definition, revision } = ledger.run.terms;
  return { decision, name: `grant of ${definition.name}@${revision} by ${grant.by.id}` };
}

/** The runtime's policy, with its limits, as the run's grant narrows it. */
function underGrant(ledger: Ledger, flush?: () => Promise<void> | undefined): Policy {
  const { policy } = ledger.setup;
  async function decide(facts: CallFacts, memory?: PolicyMemory): Promise<Verdict> {
    // An earlier call of this response may have ended as unknown. The run hears of it on commit.
    if (facts.effect !== 'read') await flush?.();
    const verdict = await policy.decide(facts, memory);
    const { decision, name, reason } = await ruleOn(ledger, facts, verdict);
    const { policyDigest, recalled } = verdict;
    const limits = verdict.limits?.map((limit) => ({ ...limit, decision: 'deny' as const }));
    return { decision, rules: [name], reason, policyDigest, limits, recalled };
  }
  return { decide, couldGrant: () => true, limits: policy.limits };
}

export const callerOf = ({ terms }: RunState): string => `automation:${terms.definition.name}`;

/** A runner's options for these steps' calls, under the run's grant. `flush` stores its records. */
export function optionsFor(
  ledger: Ledger,
  steps: readonly Step[],
  flush?: () => Promise<void> | undefined,
): RuntimeOptions {
  const { setup, run } = ledger;
  const { workspace, network, trace, secrets, origin, now, newId } = setup.options;
  const { capabilities } = run.terms.definition;
  return {
    ...{ workspace, network, trace, secrets, now, newId },
    origin: { ...origin, rootId: run.id },
    // What a step is told is in its revision, and nowhere that a tool could write.
    readsAgentsFile: false,
    tools: [...new Set(steps.flatMap((step) => toolsFor(setup, step)))],
    capabilities: narrow(
      setup.capability,
      defineCapability({ ...capabilities, tools: steps.flatMap(toolsOf) }),
    ),
    policy: asOption(underGrant(ledger, flush)),
  };
}
