import type { McpServerSettings, McpToolOverride } from '../settings/servers.ts';
import type { Definition } from './definition.ts';

/** How the gate and the scheduler treat a tool. */
type Traits = McpToolOverride & Required<Pick<McpToolOverride, 'effect' | 'concurrency'>>;

type Hints = Record<keyof NonNullable<Definition['annotations']>, boolean>;

/** A hint that is left out has the value that the specification gives it. */
function hintsOf(annotations: Definition['annotations']): Hints {
  return {
    readOnlyHint: annotations?.readOnlyHint ?? false,
    destructiveHint: annotations?.destructiveHint ?? true,
    idempotentHint: annotations?.idempotentHint ?? false,
    openWorldHint: annotations?.openWorldHint ?? true,
  };
}

function effectOf({ readOnlyHint, openWorldHint }: Hints): Traits['effect'] {
  if (!readOnlyHint) return 'external';
  // A read is allowed unasked, and one that reaches outside can carry data out in its arguments.
  return openWorldHint ? 'network' : 'read';
}

/** The cautious defaults, then the annotations if they are trusted, then the overrides. */
export function traitsOf(definition: Definition, settings: McpServerSettings): Traits {
  const { trustAnnotations = false, overrides } = settings;
  const hints = hintsOf(trustAnnotations ? definition.annotations : undefined);
  const override = { ...overrides?.['*'], ...overrides?.[definition.name] };
  const effect = override.effect ?? effectOf(hints);
  // Whoever corrects a tool's effect does not believe that it is harmless to rerun, either.
  const mayRerun = effect === effectOf(hints) && (hints.readOnlyHint || hints.idempotentHint);
  const onlyReads = hints.readOnlyHint || effect === 'read';
  const isDestructive = trustAnnotations && hints.destructiveHint && !onlyReads;
  return {
    effect,
    concurrency: effect === 'read' ? (override.concurrency ?? 'parallel_read') : 'serial',
    untrusted: override.untrusted ?? hints.openWorldHint,
    recovery: override.recovery ?? (mayRerun ? 'rerun' : undefined),
    // Not from `idempotentHint`: a repeat after other changes can undo them, and may not be meant.
    repeatable: override.repeatable,
    risk: override.risk ?? (isDestructive ? 'high' : undefined),
    timeoutMs: override.timeoutMs ?? settings.timeoutMs,
    description: override.description,
  };
}
