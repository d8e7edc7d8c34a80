import { Redactor } from '@tollgate/types/internal';

/** Older ones have long been replaced. */
const MAX_TOKENS = 256;

/** The tokens that a connection's servers have had. One server may come to read another's. */
export class SeenTokens {
  #values: readonly string[] = [];

  get values(): readonly string[] {
    return this.#values;
  }

  add(...tokens: readonly unknown[]): void {
    const added = tokens
      .filter((token) => typeof token === 'string')
      .filter((token) => !this.#values.includes(token));
    if (added.length > 0) this.#values = [...this.#values, ...added].slice(-MAX_TOKENS);
  }

  /** Gives a redactor that knows some secrets, and all the tokens so far. */
  redactorWith(secrets: readonly string[]): () => Redactor {
    let [known, redactor] = [this.#values, new Redactor([...secrets, ...this.#values])];
    return () => {
      if (known !== this.#values) {
        [known, redactor] = [this.#values, new Redactor([...secrets, ...this.#values])];
      }
      return redactor;
    };
  }
}
