import { recogniseCopies } from './copies.ts';

/** What stands in place of a secret. */
export const REDACTED = '[redacted]';

/** A secret that prints, serialises and inspects as redacted. */
export class Credential {
  static {
    recogniseCopies(this, 'Credential', ({ reveal }) => typeof reveal === 'function');
  }

  readonly #secret: string;

  constructor(secret: string) {
    this.#secret = secret;
  }

  /** The secret itself. Call this only where it goes on the wire. */
  reveal(): string {
    return this.#secret;
  }

  toString(): string {
    return REDACTED;
  }

  toJSON(): string {
    return REDACTED;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return REDACTED;
  }
}
