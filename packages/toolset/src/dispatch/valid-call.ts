import type { Proposal } from '@tollgate/types';
import type { CatalogEntry } from '../catalog/entry.ts';
import { digestOf } from '../digest.ts';
import { faultIn, isPlainData, parseArguments } from '../schema/arguments.ts';

/** A tool with arguments that have passed its schema. Its hash cannot be parted from its arguments. */
export class ValidCall {
  readonly entry: CatalogEntry;
  readonly argsText: string;
  readonly argsHash: string;
  /** The schema's output, where that holds more than JSON can, such as a date. */
  readonly #richArgs: unknown;

  private constructor(entry: CatalogEntry, args: unknown) {
    this.entry = entry;
    this.argsText = JSON.stringify(args);
    this.argsHash = digestOf(args);
    this.#richArgs = isPlainData(args) ? undefined : args;
    Object.freeze(this);
  }

  /** A copy for each use, so that one use cannot change what the next gets. */
  handlerArgs(): unknown {
    return this.#richArgs ?? JSON.parse(this.argsText);
  }

  static isGenuine(call: object): boolean {
    return #richArgs in call;
  }

  /** `earlier` must have been made from the same `text`. */
  static async check(
    entry: CatalogEntry,
    text: string,
    earlier?: Proposal,
  ): Promise<ValidCall | { readonly problem: string }> {
    const parsed = parseArguments(text);
    if ('problem' in parsed) return parsed;
    const checked = await entry.schema.check(parsed.args);
    if ('problem' in checked) return { problem: `Invalid arguments: ${checked.problem}.` };
    const args = checked.value ?? null;
    const fault = faultIn(args);
    if (fault) return { problem: `After the tool's schema, the arguments ${fault}.` };
    const isPinned = earlier?.toolDigest === entry.digest && isPlainData(args);
    return new ValidCall(entry, isPinned ? earlier.facts.args : args);
  }
}
