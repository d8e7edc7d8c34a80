// The configured policy, and the two things that a hook asks about whatever that allows.
import { basename, join } from 'node:path';
import { compilePolicy } from '@tollgate/toolset';
import type { PolicyFunction } from '@tollgate/toolset';
import { alsoAsk, asOption, OUTSIDE_RULE, OWN_GATE_RULE } from '@tollgate/toolset/internal';
import type { CallFacts, Verdict } from '@tollgate/types';
import { textsIn } from '@tollgate/types/internal';
import type { Settings } from '../configuration/schema.ts';
import { isClientSettings, isGuarded, isOpen, OUTSIDE } from './paths.ts';
import type { Place } from './paths.ts';

/** This finds an answer to a request even in another language's code, which is not read. */
const ANSWERS = /tollgate(?![\w-])[^\n;|&]{0,200}?\b(approve|settle|answer)\b/i;
const COMMAND = /^(tollgate|@tollgate\/cli)(@[^/]*)?$/i;
const RUNS_PACKAGES = new Set(['npx', 'npm', 'pnpm', 'pnpx', 'yarn', 'bun', 'bunx']);

function runsTollgate(
  { commands, args, footprint }: CallFacts,
  program: string | undefined,
): boolean {
  // One that writes nothing only looks, as a search for these words does.
  if (!commands || footprint.writes.length === 0) return false;
  const isCommand = (word: string | null): boolean => COMMAND.test(word ?? '');
  const starts = commands.some(([first, ...rest]) => {
    const name = basename(first ?? '');
    const isNamed = program !== undefined && [first, ...rest].includes(program);
    return isNamed || isCommand(name) || (RUNS_PACKAGES.has(name) && rest.some(isCommand));
  });
  return starts || [...textsIn(args)].some(([, text]) => ANSWERS.test(text));
}

const outsideIn = (resources: readonly string[]): string[] =>
  resources.flatMap((one) => (one.startsWith(OUTSIDE) ? one.slice(OUTSIDE.length) : []));

function guarded(verdict: Verdict, facts: CallFacts, place: Place, program?: string): Verdict {
  const { reads, writes } = facts.footprint;
  // The gate itself asks about the workspace's other files that run outside a sandbox.
  const settings = [
    ...writes
      .flatMap((one) => (one.startsWith('file:') ? one.slice('file:'.length) : []))
      .filter((path) => {
        const hostPath = join(place.judge.root, path);
        return isClientSettings(place, hostPath) || place.judge.isModuleCode(hostPath);
      }),
    ...outsideIn(writes).filter((path) => isGuarded(place, path)),
  ];
  const outside = facts.commands
    ? []
    : outsideIn([...reads, ...writes]).filter((path) => !isOpen(place, path));
  let result = verdict;
  if (outside.length > 0)
    result = alsoAsk(result, OUTSIDE_RULE, `${outside.join(', ')} is outside the workspace.`);
  if (settings.length > 0)
    result = alsoAsk(result, OWN_GATE_RULE, `${settings.join(', ')} can change what runs unasked.`);
  else if (runsTollgate(facts, program))
    result = alsoAsk(
      result,
      OWN_GATE_RULE,
      "This runs tollgate, which can approve the agent's own requests.",
    );
  return result;
}

/** `program` is the file of the `tollgate` command. */
export function hookPolicy(settings: Settings, place: Place, program?: string): PolicyFunction {
  const agents = ['main', ...Object.keys(settings.agents ?? {})];
  // `tollgate policy check` holds the rules to the tools' schemas, which would slow every call here.
  const policy = compilePolicy(settings, { tools: [], agents, isPartial: true });
  return asOption({
    ...policy,
    decide: async (facts, memory) =>
      guarded(await policy.decide(facts, memory), facts, place, program),
  });
}
