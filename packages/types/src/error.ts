/** A failure that the caller can act on. `code` is stable; the message says what to do next. */
export class TollgateError extends Error {
  override readonly name: string = 'TollgateError';
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
