import type { Footprint, Verdict } from '@tollgate/types';
import { completeEnvironment } from '../dispatch/context.ts';
import type { CallEnvironment } from '../dispatch/context.ts';
import { alsoAsk, UNSANDBOXED_RULE } from '../policy/policy.ts';
import { namesIn } from '../schedule/resource.ts';

const TIMEOUT_MS = 30_000;

/** Has a person asked before a call changes a file that will run outside the sandbox. */
export async function askIfUnsandboxed(
  verdict: Verdict,
  { writes }: Footprint,
  given: Partial<CallEnvironment>,
): Promise<Verdict> {
  const paths = namesIn('file', writes).filter((path) => path !== '.');
  if (!given.workspace || paths.length === 0 || verdict.decision === 'deny') return verdict;
  const { operation, signal, now } = completeEnvironment(given);
  const reasons: string[] = [];
  for (const path of paths) {
    try {
      if (await given.workspace.runsUnsandboxed(operation(signal, now() + TIMEOUT_MS), path))
        reasons.push(`${path} can run outside the sandbox, with all of your rights.`);
    } catch {
      reasons.push(`The workspace did not say whether ${path} can run outside the sandbox.`);
    }
  }
  return reasons.length > 0 ? alsoAsk(verdict, UNSANDBOXED_RULE, reasons.join(' ')) : verdict;
}
