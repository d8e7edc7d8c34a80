import type { McpServerSettings, McpToolOverride } from '../settings/servers.ts';
import type { Definition } from './definition.ts';

/** How the gate and the scheduler treat a tool. */
type Traits = McpToolOverride & Required<Pick<McpToolOverride, 'effect' | 'concurrency'>>;

type Annotations = NonNullable<Definition['annotations']>;

function effectOf({ readOnlyHint, openWorldHint }: Annotations): Traits['effect'] {
  if (!readOnlyHint) return 'external';
  // A read is allowed unasked, and one that reaches outside can carry data out in its arguments.
  return openWorldHint ? 'network' : 'read';
}

/** The cautious defaults, then the annotations if they are trusted, then the overrides. */
export function traitsOf(definition: Definition, settings: McpServerSettings): Traits {
  const hints = (settings.trustAnnotations ? definition.annotations : undefined) ?? {};
  const override = { ...settings.overrides?.['*'], ...settings.overrides?.[definition.name] };
  const effect = override.effect ?? effectOf(hints);
  // Whoever corrects a tool's effect does not believe that it is harmless to repeat, either.
  const isRepeatable = effect === effectOf(hints) && (hints.readOnlyHint || hints.idempotentHint);
  const isDestructive = hints.destructiveHint && !hints.readOnlyHint;
  return {
    effect,
    concurrency: effect === 'read' ? (override.concurrency ?? 'parallel_read') : 'serial',
    untrusted: override.untrusted ?? hints.openWorldHint !== false,
    recovery: override.recovery ?? (isRepeatable ? 'rerun' : undefined),
    risk: override.risk ?? (isDestructive ? 'high' : undefined),
    timeoutMs: override.timeoutMs ?? settings.timeoutMs,
    description: override.description,
  };
}
