import jsTokens from 'js-tokens';
import type { Token } from 'js-tokens';

/** What an `import` or a `require` names. */
export interface Specifier {
  readonly text: string;
  /** The rest of it is worked out as the code runs, and `text` is only how it begins. */
  readonly isPrefix: boolean;
}

const BLANK = /^(WhiteSpace|LineTerminatorSequence|\w+Comment)$/;
const LITERAL = /^(StringLiteral|NoSubstitutionTemplate)$/;
const BEFORE_METHOD = /^([{};,]|async|function|static|public|protected|private)$/;

const UNKNOWN: Specifier = { text: '', isPrefix: true };

/** A text with an escape in it does not name what it spells. */
const spelt = (text: string, isPrefix: boolean): Specifier =>
  text.includes('\\') ? UNKNOWN : { text, isPrefix };

function argumentOf([first, next]: readonly Token[]): Specifier {
  if (first?.type === 'TemplateHead') return spelt(first.value.slice(1, -2), true);
  if (!first || !LITERAL.test(first.type)) return UNKNOWN;
  return spelt(first.value.slice(1, -1), next?.value !== ')' && next?.value !== ',');
}

/** Whether the name at `index`, with the brackets after it, declares a method and calls nothing. */
function isDeclaration(tokens: readonly Token[], index: number): boolean {
  if (!BEFORE_METHOD.test(tokens[index - 1]?.value ?? '')) return false;
  let depth = 0;
  for (let end = index + 1; end < tokens.length; end++) {
    const value = tokens[end]?.value;
    if (value === '(') depth++;
    if (value === ')' && --depth === 0) return /^[{:]$/.test(tokens[end + 1]?.value ?? '');
  }
  return false;
}

/** `import`, `require`, and each name that is given what `createRequire` makes. */
function loadersIn(tokens: readonly Token[]): Set<string> {
  const loaders = new Set(['import', 'require']);
  for (const [index, { value }] of tokens.entries()) {
    if (value !== 'createRequire') continue;
    // Past `module.`, if that stands before it.
    const start = tokens[index - 1]?.value === '.' ? index - 2 : index;
    const name = tokens[start - 1]?.value === '=' && tokens[start - 2];
    if (name) loaders.add(name.value);
  }
  return loaders;
}

/** All that a script's text imports or requires, at once or later. */
export function specifiersIn(source: string): Specifier[] {
  const tokens = [...jsTokens(source)].filter(({ type }) => !BLANK.test(type));
  const loaders = loadersIn(tokens);
  return tokens.flatMap(({ value }, index) => {
    const next = tokens[index + 1];
    if ((value === 'from' || value === 'import') && next?.type === 'StringLiteral')
      return spelt(next.value.slice(1, -1), false);
    if (!loaders.has(value) || next?.value !== '(') return [];
    const isMember = /^\??\.$/.test(tokens[index - 1]?.value ?? '');
    if (isMember ? tokens[index - 2]?.value !== 'module' : isDeclaration(tokens, index)) return [];
    return argumentOf(tokens.slice(index + 2, index + 4));
  });
}
