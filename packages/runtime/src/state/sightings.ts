import type { Sighting } from '@tollgate/types';
import { acts } from './call.ts';
import type { SessionState } from './state.ts';

/** Whether these parts of one version leave no gap, from its start to its end. */
function isCovered(parts: readonly Sighting[]): boolean {
  let reached = 0;
  for (const { from = 0, to = Infinity } of parts.toSorted((a, b) => (a.from ?? 0) - (b.from ?? 0)))
    if (from <= reached) reached = Math.max(reached, to);
  return reached === Infinity;
}

/**
 * The versions of a resource that the model has in view whole, the latest last. Only its present
 * history counts, so what a compaction or a rewind took away does not. Nor does a read in this very
 * step, whose result it has not had yet. What it has written in this step does.
 */
export function versionsSeen({ history, results }: SessionState, resource: string): string[] {
  const written = [...results].flatMap(([call, result]) => (acts(call) ? result : []));
  const partsByVersion = new Map<string, Sighting[]>();
  const whole = new Set<string>();
  for (const { seen } of [...history.entries, ...written]) {
    if (seen?.resource !== resource || (seen.base !== undefined && !whole.has(seen.base))) continue;
    const parts = [...(partsByVersion.get(seen.version) ?? []), seen];
    partsByVersion.set(seen.version, parts);
    whole.delete(seen.version);
    if (isCovered(parts)) whole.add(seen.version);
  }
  return [...whole];
}
