// Apart from its class, which needs Node, so that a page can load the public types.

/** A part of a text, from `start` up to `end`. */
export type Span = readonly [start: number, end: number];

/** Takes secrets out of what is stored or shown. */
export interface Redactor {
  /** One that also knows a call's own secrets. Its result may echo even a PIN. */
  with(secrets: readonly string[]): Redactor;
  /** Where `redact` would take something out, in order. */
  find(text: string): Span[];
  /** Takes out the secrets that it was given, and whatever has the look of one. Do it before a cut. */
  redact(text: string): string;
  /** Takes out only those that it was given: for what a person wrote on purpose, or a digest covers. */
  redactKnown(text: string): string;
  /** Whether a text ends in what may be the start of a known secret, so that it cannot be shown yet. */
  mayEndInSecret(text: string): boolean;
  /** For an error from the server that was sent these very secrets: the shortest go too. */
  redactAll(text: string): string;
  /** A value with each of its texts and keys redacted. With no secret in it, it is the same object. */
  redactJson<Value>(value: Value, how?: 'redact' | 'redactKnown'): Value;
}
