/** Below this, a value such as `1` or `info` would be found all over ordinary text. */
const MIN_SECRET_CHARACTERS = 8;
const REDACTED = '[redacted]';

/** The ways in which a server may quote a value: escaped, a line of it, or without `Bearer`. */
function formsOf(value: string): string[] {
  const whole = [value, value.replace(/^(Bearer|Basic|Token) +/i, '')].flatMap((text) => [
    text.trim(),
    JSON.stringify(text).slice(1, -1),
    encodeURIComponent(text.toWellFormed()),
  ]);
  const lines = value.split('\n').map((line) => line.trim());
  return [...whole, ...lines.filter(isLong)].filter(Boolean);
}

const isLong = (form: string): boolean => form.length >= MIN_SECRET_CHARACTERS;

/** One server's secret values, for taking out of whatever it says. */
export class Secrets {
  /** Longest first, so that a secret which holds another goes whole. */
  readonly #forms: readonly { readonly name: string; readonly form: string }[];

  constructor(values: readonly (readonly [name: string, value: string])[]) {
    this.#forms = values
      .flatMap(([name, value]) => formsOf(value).map((form) => ({ name, form })))
      .sort((one, other) => other.form.length - one.form.length);
  }

  /** The name of a variable or header whose value stands in the text. */
  nameIn(text: string): string | undefined {
    return this.#forms.find(({ form }) => isLong(form) && text.includes(form))?.name;
  }

  /** For results and definitions, which must stay usable: short values are left. */
  redact(text: string): string {
    return this.#forms
      .filter(({ form }) => isLong(form))
      .reduce((rest, { form }) => rest.replaceAll(form, REDACTED), text);
  }

  /** For errors: short values go too, where they are not part of a longer word. */
  redactAll(text: string): string {
    return this.#forms
      .filter(({ form }) => !isLong(form))
      .map(({ form }) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
      .map((pattern) => new RegExp(`(?<!\\w)${pattern}(?!\\w)`, 'g'))
      .reduce((rest, word) => rest.replace(word, REDACTED), this.redact(text));
  }
}
