import type { Json, JsonObject, Redactor } from '@tollgate/types';
import { replaced, valueAt } from '@tollgate/types/internal';
import type { CatalogEntry } from '../catalog/entry.ts';
import { digestOf } from '../digest.ts';
import { faultInOutput, isPlainData, parseArguments, textOfOutput } from '../schema/arguments.ts';
import { CallSecrets } from './call-secrets.ts';
import { secretsOf, shownArguments } from './concealed.ts';
import type { ShownArguments } from './concealed.ts';

/** A schema's fresh output, with each value put back as it was recorded. Its types are kept. */
function restored(fresh: unknown, recorded: Json): unknown {
  if (isPlainData(fresh)) return recorded;
  if (fresh instanceof Date && typeof recorded === 'string') return new Date(recorded);
  if (typeof fresh === 'bigint' && typeof recorded !== 'object' && /^-?\d+$/.test(String(recorded)))
    return BigInt(recorded);
  if (typeof recorded !== 'object' || recorded === null || 'toJSON' in Object(fresh)) return fresh;
  const members = Object.entries(recorded as JsonObject).map(
    ([key, member]) => [key, restored(Reflect.get(Object(fresh), key), member)] as const,
  );
  return Array.isArray(recorded) ? members.map(([, one]) => one) : Object.fromEntries(members);
}

/** Recorded arguments, with the concealed ones as the schema makes them now. */
const unconcealed = ({ args, concealed = [] }: ShownArguments, fresh: Json): Json =>
  replaced(
    args,
    concealed.map(({ path }) => [path, valueAt(fresh, path) ?? null]),
  );

/** What is hashed. A value that differs each time cannot be, so its stand-in is. */
function hashed(args: Json, shown: ShownArguments): Json {
  const varying = shown.concealed?.filter(({ varies }) => varies) ?? [];
  if (varying.length === 0) return args;
  return replaced(
    args,
    varying.map(({ path }) => [path, valueAt(shown.args, path)]),
  );
}

const asJson = (value: unknown): Json => JSON.parse(textOfOutput(value)) as Json;

/** A tool with arguments that have passed its schema. Its hash cannot be parted from its arguments. */
export class ValidCall {
  readonly entry: CatalogEntry;
  readonly argsText: string;
  readonly argsHash: string;
  /** The arguments as a record may hold them. */
  readonly shown: ShownArguments;
  readonly secrets: CallSecrets;
  /** Of the arguments as they were given, if the schema changed them. */
  readonly givenHash: string | undefined;
  /** The schema's output, where that holds more than JSON can, such as a date. */
  readonly #richArgs: unknown;

  private constructor(
    entry: CatalogEntry,
    args: unknown,
    givenText: string,
    shown: ShownArguments,
    redactor: Redactor,
  ) {
    this.entry = entry;
    this.argsText = textOfOutput(args);
    const json = JSON.parse(this.argsText) as Json;
    this.argsHash = digestOf(hashed(json, shown));
    this.shown = shown;
    this.secrets = new CallSecrets(
      redactor.with(secretsOf(shown, json)),
      entry.origin === 'builtin',
    );
    const givenHash = givenText === this.argsText ? this.argsHash : digestOf(JSON.parse(givenText));
    this.givenHash = givenHash === this.argsHash ? undefined : givenHash;
    this.#richArgs = isPlainData(args) ? undefined : args;
    Object.freeze(this);
  }

  /** Two calls of a tool are the same action if they share one: a default may differ each time. */
  get hashes(): string[] {
    return this.givenHash === undefined ? [this.argsHash] : [this.argsHash, this.givenHash];
  }

  /** A copy for each use, so that one use cannot change what the next gets. */
  handlerArgs(): unknown {
    return this.#richArgs ?? JSON.parse(this.argsText);
  }

  static isGenuine(call: object): boolean {
    return #richArgs in call;
  }

  /** `recorded` is what the schema made of the same arguments before, which then stands. */
  static async check(
    entry: CatalogEntry,
    text: string,
    redactor: Redactor,
    recorded?: ShownArguments,
  ): Promise<ValidCall | { readonly problem: string }> {
    const parsed = parseArguments(text);
    if ('problem' in parsed) return parsed;
    const checked = await entry.schema.check(parsed.args);
    if ('problem' in checked) return { problem: `Invalid arguments: ${checked.problem}.` };
    const args = checked.value ?? null;
    const fault = faultInOutput(args);
    if (fault) return { problem: `After the tool's schema, the arguments ${fault}.` };
    if (recorded === undefined) {
      const shown = await shownArguments(entry.schema, JSON.parse(text) as Json, args, redactor);
      return new ValidCall(entry, args, text, shown, redactor);
    }
    const pinned = unconcealed(recorded, asJson(args));
    const call = new ValidCall(entry, restored(args, pinned), text, recorded, redactor);
    if (call.argsHash === digestOf(hashed(pinned, recorded))) return call;
    return {
      problem:
        "The tool's schema now makes other values of these arguments than those that were recorded. Give each value yourself.",
    };
  }
}
