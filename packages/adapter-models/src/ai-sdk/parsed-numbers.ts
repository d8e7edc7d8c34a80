import {
  inexactNumberIn,
  mayBeRoundedDecimal,
  mayBeRoundedId,
  numbersIn,
  parseJson,
  perhapsRounded,
} from '@tollgate/types/internal';
import type { StreamPart } from './specification.ts';

const mayBeRounded = (value: number): boolean =>
  mayBeRoundedId(value) || mayBeRoundedDecimal(value);

/**
 * Some APIs, such as Gemini's, send arguments as JSON, which their provider parses and writes again.
 * What the model wrote is then out of reach. The raw chunks tell which numbers went that way: any
 * other came inside a text, and is as it was written.
 */
export class ParsedNumbers {
  /** Missing for a provider that shows no raw chunks, and so may have parsed any number. */
  #suspects: Set<number> | undefined;

  add(part: StreamPart): void {
    if (part.type !== 'raw') return;
    this.#suspects ??= new Set();
    for (const value of numbersIn(part.rawValue))
      if (mayBeRounded(value)) this.#suspects.add(value);
  }

  /** Why a call's arguments may not be what the model wrote, if there is a reason. */
  doubtAbout(args: string): string | undefined {
    // No parser writes an inexact number, so such a text is the model's own.
    if (this.#suspects?.size === 0 || inexactNumberIn(args) !== undefined) return undefined;
    const suspect = numbersIn(parseJson(args)).find(
      (value) => this.#suspects?.has(value) ?? mayBeRounded(value),
    );
    return suspect === undefined ? undefined : `The arguments hold ${perhapsRounded(suspect)}.`;
  }
}
