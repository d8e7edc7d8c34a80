import type { Totals } from '@tollgate/ports';
import type { RuntimeEvent } from '@tollgate/types';
import type { Limit } from '../rules.ts';
import { totalOf } from './charges.ts';
import type { Ledger, Promised } from './ledger.ts';

const BILLION = 1e9;

/** A store knows a total by a hash, which only the intents explain. */
function itemsById({ attempts }: Ledger, { name }: Limit): Map<string, string> {
  const readings = attempts.flatMap(({ intent }) => intent.proposal.verdict.limits ?? []);
  return new Map(
    readings.flatMap(({ rule, totalId, key }) => (rule === name ? [[totalId, key as string]] : [])),
  );
}

function brokenBy(limit: Limit, isShort: boolean, events: readonly RuntimeEvent[]): Promised {
  const hasIntent = events.some(({ type }) => type === 'call_started');
  if (isShort && hasIntent) return 'charged_with_intent';
  if (isShort) return limit.counts === 'running' ? 'held_while_unknown' : 'freed_by_proof';
  if (hasIntent) return 'charged_once';
  return events.length === 0 ? 'charged_with_intent' : 'totals_agree';
}

/** Checks that a store's totals are the checker's, straight after a commit of these events. */
export async function checkTotals(
  ledger: Ledger,
  totals: Totals,
  events: readonly RuntimeEvent[],
): Promise<void> {
  for (const limit of ledger.limits) {
    const listed = await totals.list({ tenant: 'default', rule: limit.name, since: 0, limit: 100 });
    const items = itemsById(ledger, limit);
    for (const id of new Set([...items.keys(), ...listed.map(({ totalId }) => totalId)])) {
      const stored = Number(listed.find(({ totalId }) => totalId === id)?.sum ?? 0) / BILLION;
      const item = items.get(id) ?? '';
      const { least, most } = totalOf(items.has(id) ? ledger.holds : [], { limit, item, since: 0 });
      ledger.expect(
        least <= stored && stored <= most,
        brokenBy(limit, stored < least, events),
        `The store has ${stored} in "${limit.name}" ${item}, and should have ${stored < least ? least : most}.`,
      );
    }
  }
}
