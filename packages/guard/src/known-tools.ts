// The tools that have been wrapped so far, and the policy as checked against them.
import type { PolicyFunction, Rule } from '@tollgate/runtime';
import { compilePolicy, defineTool } from '@tollgate/toolset';
import type { CatalogEntry, Policy, Tool } from '@tollgate/toolset';
import { asOption } from '@tollgate/toolset/internal';
import { OptionError } from '@tollgate/types/internal';
import { refuseMisspeltRules } from './misspelt-rules.ts';
import type { GuardOptions, Override } from './options.ts';
import { schemaOf } from './schemas.ts';

/** What a framework says of a tool. */
export interface Described {
  readonly name: string;
  readonly description?: unknown;
  readonly schema: unknown;
}

type Defined<List> = { [At in keyof List]: List[At] & { readonly tool: Tool } };

const outlineOf = ({ outline, digest }: CatalogEntry): string => outline ?? digest;

export class KnownTools {
  /** For the runtime, which keeps this one object. Its members change as tools come. */
  readonly policy: PolicyFunction;
  readonly #options: GuardOptions;
  /** An application may wrap its tools for every request, and compiling a schema is dear. */
  readonly #byName = new Map<string, Described & { readonly tool: Tool }>();

  constructor(options: GuardOptions) {
    this.#options = options;
    this.policy = asOption(this.#compile([]));
  }

  overrideOf(name: string): Override {
    const { overrides } = this.#options;
    return { ...overrides?.['*'], ...overrides?.[name] };
  }

  /** Gives the tools as the gate knows them. If the policy does not fit them, it throws and keeps none. */
  add<List extends readonly Described[]>(described: List): Defined<List> {
    const added = described.map((one) => ({ ...one, tool: this.#define(one) }));
    const entries = new Map([...this.#byName].map(([name, { tool }]) => [name, tool.entry]));
    let isNew = false;
    for (const { name, tool } of added) {
      const known = entries.get(name);
      isNew ||= !known || outlineOf(known) !== outlineOf(tool.entry);
      entries.set(name, tool.entry);
    }
    if (isNew) Object.assign(this.policy, this.#compile([...entries.values()]));
    for (const one of added) this.#byName.set(one.name, one);
    return added as Defined<List>;
  }

  #define({ name, description, schema }: Described): Tool {
    const known = this.#byName.get(name);
    if (known && known.schema === schema && known.description === description) return known.tool;
    if (this.#options.tools?.some(({ entry }) => entry.name === name))
      throw new OptionError('tool_duplicate', ['tools', name], 'the runtime has such a tool too.');
    const { effect = 'external', concurrency, ...override } = this.overrideOf(name);
    return defineTool({
      ...override,
      name,
      description: override.description ?? (typeof description === 'string' ? description : ''),
      input: schemaOf(schema),
      effect,
      concurrency: effect === 'read' || concurrency === 'serial' ? concurrency : undefined,
      // Each call brings its own, with what the framework has given it.
      execute: () => undefined,
    });
  }

  #compile(wrapped: readonly CatalogEntry[]): Policy {
    const { tools = [], agents = {}, overrides = {}, policy } = this.#options;
    const own = [tools, ...Object.values(agents).map((agent) => agent.tools ?? [])].flat();
    const entries = [...new Set(own.map(({ entry }) => entry)), ...wrapped];
    const known = { tools: entries, agents: ['main', ...Object.keys(agents)], isPartial: true };
    const compiled = compilePolicy(this.#options, known);
    const names = entries.map(({ name }) => name);
    if (Array.isArray(policy)) refuseMisspeltRules(policy as Rule[], names, Object.keys(overrides));
    return compiled;
  }
}
