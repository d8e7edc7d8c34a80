import { digestOf } from '@tollgate/toolset';
import { TollgateError } from '@tollgate/types';
import type { Effect, Principal, RuntimeEvent } from '@tollgate/types';
import { stepsOf, toolsOf } from '../definition/nodes.ts';
import { Name } from '../definition/schema.ts';
import type { Automation } from '../definition/schema.ts';
import type { Setup } from '../setup.ts';
import { entryIn, eventsOf, noteOf } from './notes.ts';
import { REGISTRIES, registryIdOf, sessionsUnder } from './session-ids.ts';

/** One published form of an automation. It never changes. */
export interface Revision {
  /** From 1. */
  readonly revision: number;
  readonly digest: string;
  readonly definition: Automation;
  readonly by: Principal;
  readonly at: number;
}

/** A tool, as it was defined when a person looked at it. */
interface Operation {
  readonly tool: string;
  readonly effect: Effect;
  readonly digest: string;
}

/** A person's consent to the operations of one revision. */
export interface Grant {
  readonly revision: number;
  readonly operations: readonly Operation[];
  readonly by: Principal;
  readonly at: number;
}

type Entry =
  | ({ readonly kind: 'published' } & Revision)
  | ({ readonly kind: 'granted' } & Grant)
  | { readonly kind: 'revoked'; readonly by: Principal };

/** All that is known of one automation. */
export interface Registry {
  readonly revisions: Revision[];
  /** By revision. */
  readonly grants: Map<number, Grant>;
  /** Whether a revocation is the last word on its rights. */
  isRevoked: boolean;
}

function registryOf(events: readonly RuntimeEvent[]): Registry {
  const registry: Registry = { revisions: [], grants: new Map(), isRevoked: false };
  for (const event of events) {
    const entry = entryIn(event) as Entry | undefined;
    if (entry?.kind === 'published') {
      const { revision, digest, definition, by, at } = entry;
      registry.revisions.push({ revision, digest, definition, by, at });
    } else if (entry?.kind === 'granted') {
      const { revision, operations, by, at } = entry;
      registry.grants.set(revision, { revision, operations, by, at });
      registry.isRevoked = false;
    } else if (entry?.kind === 'revoked') {
      registry.grants.clear();
      registry.isRevoked = true;
    }
  }
  return registry;
}

const notFound = (name: string): TollgateError =>
  new TollgateError(
    'automation_not_found',
    `There is no automation ${JSON.stringify(name.slice(0, 100))}. Publish it first.`,
  );

export function latestOf({ revisions }: Registry, name: string): Revision {
  const latest = revisions.at(-1);
  if (!latest) throw notFound(name);
  return latest;
}

/** Read afresh every time, since another process may have changed it. */
export async function readRegistry(setup: Setup, name: string): Promise<Registry> {
  if (!Name.safeParse(name).success) throw notFound(name);
  return registryOf(await eventsOf(setup, registryIdOf(name)));
}

export async function* automationNames({ journal }: Setup): AsyncGenerator<string> {
  for await (const { sessionId } of sessionsUnder(journal, REGISTRIES))
    yield sessionId.slice(REGISTRIES.length);
}

/** Holds an automation's registry while `work` runs, so that processes take turns. */
export async function withRegistry<Value>(
  { records }: Setup,
  name: string,
  work: (registry: Registry, record: (entry: Entry) => void) => Value | Promise<Value>,
): Promise<Value> {
  if (!Name.safeParse(name).success) throw notFound(name);
  let value: Value | undefined;
  await records.note(registryIdOf(name), async (events) => {
    const recorded: Entry[] = [];
    value = await work(registryOf(events), (entry) => recorded.push(entry));
    return recorded[0] && noteOf(recorded[0]);
  });
  return value as Value;
}

/** Adds a revision, unless the latest is the same. */
export function publish(setup: Setup, definition: Automation, by: Principal): Promise<Revision> {
  const digest = digestOf(definition);
  return withRegistry(setup, definition.name, ({ revisions }, record) => {
    const latest = revisions.at(-1);
    if (latest?.digest === digest) return latest;
    const revision = { revision: revisions.length + 1, digest, definition, by, at: setup.now() };
    record({ kind: 'published', ...revision });
    return revision;
  });
}

function operationsOf({ tools }: Setup, { body }: Automation): Operation[] {
  return [...new Set(stepsOf(body).flatMap(toolsOf))].map((tool) => {
    const entry = tools.get(tool)?.entry;
    if (entry) return { tool, effect: entry.effect, digest: entry.digest };
    const message = `The tool ${JSON.stringify(tool)} is gone. Bring it back, or publish without it.`;
    throw new TollgateError('automation_operation_unavailable', message);
  });
}

/** Grants the latest revision. Naming it makes sure that it is the one that the person has read. */
export function grant(
  setup: Setup,
  name: string,
  by: Principal,
  expected: number | undefined,
): Promise<Grant> {
  return withRegistry(setup, name, (registry, record) => {
    const { revision, definition } = latestOf(registry, name);
    if (expected !== undefined && expected !== revision) {
      const message = `The latest revision of ${name} is ${revision}, not ${expected}. Read it, and grant that.`;
      throw new TollgateError('automation_revision_conflict', message);
    }
    const given = { revision, operations: operationsOf(setup, definition), by, at: setup.now() };
    record({ kind: 'granted', ...given });
    return given;
  });
}

/** Takes back the grants of all revisions. */
export function revoke(setup: Setup, name: string, by: Principal): Promise<void> {
  return withRegistry(setup, name, (registry, record) => {
    latestOf(registry, name);
    record({ kind: 'revoked', by });
  });
}
