import type { Redactor } from '@tollgate/types';
import { REDACTED } from '@tollgate/types/internal';

/** Redacts what one call gives, and knows afterwards whether a mark in it may stand for a secret. */
export class CallSecrets {
  readonly redactor: Redactor;
  #mayHaveRedacted: boolean;

  /** A tool that is not built in may write the mark by itself, as a `Credential` does. */
  constructor(redactor: Redactor, isBuiltIn: boolean) {
    this.redactor = redactor;
    this.#mayHaveRedacted = !isBuiltIn;
  }

  readonly redact = (text: string): string => {
    const redacted = this.redactor.redact(text);
    this.#mayHaveRedacted ||= redacted !== text;
    return redacted;
  };

  /** For a text that a service had redacted already. */
  noteRedaction(): void {
    this.#mayHaveRedacted = true;
  }

  /** Whether a text of this call's has a mark that the original did not. */
  marks(text: string): true | undefined {
    return (this.#mayHaveRedacted && text.includes(REDACTED)) || undefined;
  }
}
