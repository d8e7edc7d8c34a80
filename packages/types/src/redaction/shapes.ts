// Secrets that can be told by their look. Scanners such as secretlint are asynchronous, need a newer
// Node and promise no linear time. Here each repeat is bounded, or cannot hold the start of a match.
import { longWordsIn } from './long-words.ts';
import type { Span } from './redacting.ts';

/** Holds just after `prefix`, if that begins a word. In JSON or a URL, an escape may come before. */
const beginsWord = (prefix: string): string =>
  String.raw`${prefix}(?<=(?:^|[^\w-]|\\[nrt]|%[\dA-Fa-f]{2})${prefix})`;

const HAS_DIGIT = String.raw`(?=[\w.~+/-]{0,64}\d)`;

/** Each lies within one of `longWordsIn`. */
const TOKENS = [
  String.raw`gh[pousr]_[A-Za-z\d]{30,255}`, // GitHub
  String.raw`github_pat_\w{30,255}`,
  String.raw`glpat-[\w.-]{20,255}`, // GitLab
  String.raw`npm_[A-Za-z\d]{36}`,
  String.raw`pypi-AgE[\w-]{50,1000}`,
  String.raw`xox[abeprs]-\d[\w-]{10,255}`, // Slack
  String.raw`[sr]k_(?:live|test)_[A-Za-z\d]{16,255}`, // Stripe
  String.raw`whsec_[A-Za-z\d+/]{24,255}={0,2}`, // Standard Webhooks
  String.raw`AIza[\w-]{35}`, // Google
  String.raw`ya29\.[\w.-]{30,2000}`,
  String.raw`${beginsWord('A[KS]IA')}[A-Z\d]{16}\b`, // AWS
  String.raw`${beginsWord('sk-')}${HAS_DIGIT}[\w-]{20,255}`, // OpenAI, Anthropic and others
  String.raw`${beginsWord('hf_')}[A-Za-z\d]{34}\b`, // Hugging Face
  String.raw`${beginsWord('eyJ')}[\w-]{8,1000}\.eyJ[\w-]{8,8000}\.[\w-]{16,1000}`, // JWT
].map((source) => new RegExp(source, 'g'));
const ANY_TOKEN = new RegExp(TOKENS.map(({ source }) => source).join('|'));

/**
 * A pattern, after rare parts of which each match has one. Most texts have none, and are not searched.
 * V8 finds a part fastest if it has at most 6 characters.
 */
type Shape = readonly [hints: string, pattern: string];

/** Each has one group, at its end: the secret. */
const IN_CONTEXT: Shape[] = [
  // A password that was not escaped may hold `@`, so it runs up to the last one.
  [
    '://|:\\/',
    String.raw`:(?:\/\/|\\\/\\\/)[^\s:/"'\\]{0,255}:(?!\d+[,;|?#')])([^\s/"\\]{1,1000})(?=@[\w[$])`,
  ],
  [
    '%40',
    String.raw`%3[Aa]%2[Ff]%2[Ff][\w.~-]{0,255}%3[Aa]((?:[\w.~!*-]|%(?!2[Ff]|40)){1,1000})(?=%40)`,
  ],
  [
    '?pass|?cli|?sec|?api|?acc|?tok|&pass|&cli|&sec|&api|&acc|&tok',
    String.raw`[?&](?:password|(?:client_)?secret|api[_-]?[Kk]ey|(?:access_)?token)=([\w.~%+/-]{8,2000})`,
  ],
  // A variable that is named as a secret, with a long value that is no name, call or row of words.
  [
    '_KEY|TOKEN|SECRET|PASSW',
    String.raw`(?:(?:API|ACCESS|SECRET|PRIVATE)_KEY|TOKEN|SECRET|PASSWORD)\\?["']?(?:=|: ?| = (?=\\?["']))\\?["']?${HAS_DIGIT}(?=[\w-]{0,12}[A-Za-z\d+/]{20})(?![/]|[A-Z\d_]{1,255}\b)([\w+/-]{20,255}={0,2})(?![\w(.])`,
  ],
  ['Bearer', String.raw`Bearer ${HAS_DIGIT}([\w.~+/-]{16,8000}={0,2})`],
];

const SHAPES = IN_CONTEXT.map(([hints, source]) => ({
  hints: hints.split('|'),
  pattern: new RegExp(source, 'g'),
}));
/** Two runs of digits, which a generated value has and a name in source code seldom does. */
const SCATTERED_DIGITS = /\d[a-z_+/-]{1,40}\d/i;
/** A setting in any spelling. Not every `token`, since a page's must be given back. */
const IN_SETTING = new RegExp(
  String.raw`(?:(?:api|access|secret|private|account)[_-]?key|secret(?:_key_base)?|password|(?:api|auth|access|refresh|bot)[_-]?token)\\?["']? ?[=:] ?\\?["']?(?=[\w+/-]{0,64}?${SCATTERED_DIGITS.source})(?=[\w-]{0,12}[a-z\d+/]{20})(?!/)([\w+/-]{20,255}={0,2})(?![\w(.])`,
  'gi',
);
const BASIC = /Basic(?: |%20|\+)((?:[A-Za-z\d+/=]|%2[BF]|%3D|\\\/){8,2000})/g;

/** What source code and examples have where a secret would be. */
const STAND_IN =
  /^(?:\$\{.*|\$[A-Z_]+|[{<[].*[}>\]]|%s|\*+|x+|\.+|(?:your|my)[a-z_-]*|pass(?:word|wd)?|secret|changeme|example|postgres|root|admin|guest|test)$/i;

/** As in `ghp_xxxxxxxx…`, and in the key of AWS's own manuals. */
const FILLED_IN = /^[\w-]{0,14}?(?:x{12,}|X{12,}|0{12,})$|^A[KS]IA[A-Z\d]{9}EXAMPLE$/;

/** Whether a value only stands for a secret, or is one that every example has. */
export const isStandIn = (value: string): boolean => STAND_IN.test(value);

function tokensIn(text: string): Span[] {
  const spans: Span[] = [];
  const likely = SHAPES.filter(({ hints }) => hints.some((hint) => text.includes(hint)));
  const patterns = likely.map(({ pattern }) => pattern);
  const words = longWordsIn(text);
  if (ANY_TOKEN.test(words)) patterns.push(...TOKENS);
  if (SCATTERED_DIGITS.test(words)) patterns.push(IN_SETTING);
  for (const match of patterns.flatMap((pattern) => [...text.matchAll(pattern)])) {
    const secret = match.findLast(Boolean) ?? '';
    const end = match.index + match[0].length;
    // In `app:app@`, a mark would hide nothing.
    const isUserName = match[0] === `://${secret}:${secret}`;
    if (!isStandIn(secret) && !FILLED_IN.test(secret) && !isUserName)
      spans.push([end - secret.length, end]);
  }
  return spans;
}

/** "Basic" is also a word, so what follows must be a name and a password. */
function basicCredentialsIn(text: string): Span[] {
  if (!text.includes('Basic')) return [];
  return [...text.matchAll(BASIC)].flatMap(({ 0: whole, 1: encoded = '', index }): Span[] => {
    const decoded = Buffer.from(decodeURIComponent(encoded), 'base64').toString();
    const isPair = decoded.includes(':') && !/[\p{C}\uFFFD]/u.test(decoded);
    return isPair ? [[index + whole.length - encoded.length, index + whole.length]] : [];
  });
}

const MAX_KEY_CHARACTERS = 8192;
const KEY_EDGE = /-----(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_LINE = /(?<!\\)(?:[A-Za-z\d+/]|\\\/){40,8192}={0,2}/g;
const LAST_KEY_LINE = /(?<=\s|\\n)[A-Za-z\d+/=]{2,41}(?=(?:\s|\\+[rn]){0,20}$)/;

/** The lines of private keys. One edge is enough, since a page or a cut may lack the other. */
function privateKeysIn(text: string): Span[] {
  if (!text.includes('VATE K')) return [];
  const edges = [...text.matchAll(KEY_EDGE)];
  return edges.flatMap(({ 0: edge, 1: kind, index }, at): Span[] => {
    const isEnd = kind === 'END';
    const from = isEnd
      ? Math.max(index - MAX_KEY_CHARACTERS, edges[at - 1]?.index ?? 0)
      : index + edge.length;
    const to = isEnd
      ? index
      : Math.min(from + MAX_KEY_CHARACTERS, edges[at + 1]?.index ?? Infinity);
    const body = text.slice(from, to);
    const lines = [...body.matchAll(KEY_LINE)].filter(([line]) => /[A-Z]/.test(line));
    const last = isEnd && lines.length > 0 ? LAST_KEY_LINE.exec(body) : null;
    return [...lines, ...(last ? [last] : [])].map(({ 0: line, index: start }) => [
      from + start,
      from + start + line.length,
    ]);
  });
}

/** Where a text holds a well-known token, a URL's password, a header's credential or a private key. */
export function shapesIn(text: string): Span[] {
  return [...tokensIn(text), ...basicCredentialsIn(text), ...privateKeysIn(text)];
}
