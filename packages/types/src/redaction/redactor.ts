import { Credential, REDACTED } from '../credential.ts';
import type { Json } from '../json.ts';
import { passwordOf, secretsInEnvironment } from './environment.ts';
import { unescaped } from './escapes.ts';
import type { Reading } from './escapes.ts';
import type { Redactor as Redacting, Span } from './redacting.ts';
import { shapesIn } from './shapes.ts';

/** Below this, a value such as `1` or `info` would be found all over ordinary text. */
const MIN_SECRET_CHARACTERS = 8;
/** A shorter one that mixes letters and digits is no ordinary word. */
const SHORT_PASSWORD = /^(?=.*\d)(?=.*[a-z])\S{6,}$/i;
/** Among a call's own secrets, anything but a plain word or a small number. */
const PIN = /^\d{3}$|^(?=.*[^a-z])\S{4,}$/i;
/** A search for anything longer is not linear, so a long secret is looked for in pieces. */
const MAX_PIECE_CHARACTERS = 250;
/** JSON in JSON, or a URL in a URL in JSON. */
const MAX_ESCAPE_LAYERS = 3;
/** Room for a piece in which each character is escaped. */
const MAX_ESCAPED_CHARACTERS = 8 * MAX_PIECE_CHARACTERS;
const OPEN_ESCAPE = /(?:%[\da-f]{0,6}|\\(?:u[\da-f]{0,3})?)$/i;

/** One spelling of a secret. */
interface Form {
  readonly text: string;
  /** A long part of it that no encoder changes. A text without this needs no closer look. */
  readonly anchor: string;
}

const isLong = ({ text }: Form): boolean => text.length >= MIN_SECRET_CHARACTERS;

function formOf(text: string): Form {
  const plain = text.split(/[^\w.-]+/);
  const longest = plain.reduce((one, other) => (other.length > one.length ? other : one));
  // A search stops at each occurrence of its first character, and small letters are the commonest.
  return { text, anchor: longest.replace(/^[a-z]+(?=[A-Z\d].{5})/, '') };
}

function piecesOf(text: string): string[] {
  return Array.from({ length: Math.ceil(text.length / MAX_PIECE_CHARACTERS) }, (_, index) =>
    text.slice(0, (index + 1) * MAX_PIECE_CHARACTERS).slice(-MAX_PIECE_CHARACTERS),
  );
}

/** The ways to quote a value: whole, without `Bearer`, a line of it, or only its URL's password. */
function spellingsOf(secret: string | Credential): string[] {
  const value = (secret instanceof Credential ? secret.reveal() : secret).trim();
  const lines = value.split('\n').map((line) => line.trim());
  const parts = [
    value,
    value.replace(/^(Bearer|Basic|Token) +/i, ''),
    passwordOf(value) ?? '',
    ...lines.filter(
      (line) => line.length >= 2 * MIN_SECRET_CHARACTERS && !line.startsWith('-----'),
    ),
  ];
  return parts
    .flatMap((text) => [text, text.replaceAll(' ', '+'), unescaped(asGiven(text))?.text ?? ''])
    .flatMap(piecesOf);
}

const asGiven = (text: string): Reading => ({ text, origin: (index) => index });

function occurrences({ text, origin }: Reading, form: Form, spans: Span[]): void {
  const { length } = form.text;
  for (let at = text.indexOf(form.text); at >= 0; at = text.indexOf(form.text, at + length)) {
    const isInWord = !isLong(form) && /\w/.test(text.charAt(at - 1) + text.charAt(at + length));
    if (!isInWord) spans.push([origin(at), origin(at + length)]);
  }
}

function formsIn(text: string, forms: readonly Form[]): Span[] {
  const likely = forms.filter(({ anchor }) => text.includes(anchor));
  const spans: Span[] = [];
  let reading = likely.length > 0 ? asGiven(text) : undefined;
  for (let layer = 0; reading; layer++) {
    for (const form of likely) occurrences(reading, form, spans);
    reading = layer < MAX_ESCAPE_LAYERS ? unescaped(reading) : undefined;
  }
  return spans;
}

function endsInStartOf(text: string, { text: secret }: Form): boolean {
  const first = secret.charAt(0);
  let at = text.indexOf(first, text.length - secret.length + 1);
  while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at >= 0;
}

/** In order, with those that overlap made one, so that no part of either is left. */
function merged(spans: readonly Span[]): Span[] {
  const result: [number, number][] = [];
  for (const [start, end] of spans.toSorted(([one], [other]) => one - other)) {
    const last = result.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

/** Line breaks stay, so that the lines of a file keep their numbers. */
function blanked(text: string, spans: readonly Span[]): string {
  let [result, from] = ['', 0];
  for (const [start, end] of merged(spans)) {
    result += text.slice(from, start) + text.slice(start, end).replace(/[^\r\n]+/g, REDACTED);
    from = end;
  }
  return result + text.slice(from);
}

/** Takes secrets out of what is stored or shown, in time that is linear in the text. */
export class Redactor implements Redacting {
  #long: readonly Form[];
  /** These count only as words of their own. */
  #short: readonly Form[];
  /** The long ones, and the short ones that ordinary text would not hold. */
  #distinct: readonly Form[];

  constructor(secrets: readonly (string | Credential)[] = []) {
    const forms = [...new Set(secrets.flatMap(spellingsOf))].map(formOf);
    this.#long = forms.filter(isLong);
    this.#short = forms.filter((form) => !isLong(form));
    this.#distinct = forms.filter((form) => isLong(form) || SHORT_PASSWORD.test(form.text));
  }

  with(secrets: readonly string[]): Redactor {
    if (secrets.length === 0) return this;
    const both = new Redactor(secrets);
    const pins = both.#short.filter(({ text }) => PIN.test(text));
    both.#long = [...this.#long, ...both.#long];
    both.#short = [...this.#short, ...both.#short];
    both.#distinct = [...this.#distinct, ...both.#distinct, ...pins];
    return both;
  }

  find(text: string): Span[] {
    return merged([...formsIn(text, this.#distinct), ...shapesIn(text)]);
  }

  redact(text: string): string {
    return blanked(text, this.find(text));
  }

  redactKnown(text: string): string {
    return blanked(text, formsIn(text, this.#long));
  }

  mayEndInSecret(text: string): boolean {
    let reading = this.#long.length > 0 ? asGiven(text.slice(-MAX_ESCAPED_CHARACTERS)) : undefined;
    for (let layer = 0; reading; layer++) {
      const end = reading.text;
      if (OPEN_ESCAPE.test(end) || this.#long.some((form) => endsInStartOf(end, form))) return true;
      reading = layer < MAX_ESCAPE_LAYERS ? unescaped(reading) : undefined;
    }
    return false;
  }

  redactAll(text: string): string {
    return blanked(text, [...this.find(text), ...formsIn(text, this.#short)]);
  }

  redactJson<Value>(value: Value, how: 'redact' | 'redactKnown' = 'redact'): Value {
    const text = JSON.stringify(value) as string | undefined;
    if (text === undefined || this[how](text) === text) return value;
    return JSON.parse(text, (_key, member: Json) => {
      if (typeof member === 'string') return this[how](member);
      if (typeof member !== 'object' || member === null || Array.isArray(member)) return member;
      return Object.fromEntries(Object.entries(member).map(([key, one]) => [this[how](key), one]));
    }) as Value;
  }
}

/** A redactor for these secrets, and for those that the process's environment has now. */
export const processRedactor = (
  secrets: readonly (string | Credential | undefined)[] = [],
): Redactor =>
  new Redactor([
    ...secrets.filter((secret) => secret !== undefined),
    ...secretsInEnvironment(process.env),
  ]);
