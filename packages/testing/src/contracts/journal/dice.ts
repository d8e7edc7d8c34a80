import { createHash } from 'node:crypto';

export const SEED = 1;

/** Seeded choices. */
export class Dice {
  #rolls = 0;

  below(bound: number): number {
    return createHash('sha256').update(`${SEED} ${this.#rolls++}`).digest().readUInt32BE() % bound;
  }

  pick<Value>(values: readonly Value[]): Value {
    return values[this.below(values.length)] as Value;
  }
}
