import { InvalidArgumentError, Option } from 'commander';

function filled(value: string): string {
  // An unset shell variable must not quietly choose a default.
  if (value.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return value;
}

/** A flag with one value. */
export const single = (flags: string, meaning: string): Option =>
  new Option(flags, meaning).argParser(filled);

/** A flag whose values make a list. */
export const repeated = (flags: string, meaning: string): Option =>
  new Option(flags, `${meaning} (may be repeated)`).argParser(
    (value, earlier: string[] | undefined) => [...(earlier ?? []), filled(value)],
  );

/** Makes flags whose value is a number of one form. */
export const numeric =
  (form: RegExp, advice: string, max = Infinity) =>
  (flags: string, meaning: string): Option =>
    new Option(flags, meaning).argParser((value) => {
      if (form.test(value) && Number(value) <= max) return Number(value);
      throw new InvalidArgumentError(advice);
    });

export const counted = numeric(/^[1-9]\d*$/, 'Give a whole number above 0.');
export const measured = numeric(
  /^\d+(\.\d+)?$/,
  'Give a number such as 0 or 120.50, with no sign or commas.',
);

export const json = new Option('--json', 'print one JSON value');
export const config = single(
  '--config <file>',
  'the configuration (default: the nearest tollgate.yaml)',
);
export const allow = repeated('--allow <tool>', 'allow a tool, unless a rule is stricter');
export const by = single('--by <name>', 'the name to record (default: your user name)');
export const attribute = repeated(
  '--attribute <key=value>',
  'a fact about the session, as text; key:=value gives a number, true or false',
);

export const dataDir = single(
  '--data-dir <dir>',
  "the folder of the journal (default: the project's own)",
);

/** The flags that choose a model. */
export const choosingModel = [
  single('--model <name>', "anthropic/…, google/…, openai/… or ollama/…, or a server's own name"),
  single('--base-url <url>', 'an OpenAI-compatible server; its key is $TOLLGATE_API_KEY'),
];

const tokenFile = single(
  '--token-file <file>',
  'your token for the gateway, if there is one; - reads standard input',
);

/** The flags of a command that runs tools. */
export const acting = [
  single('--workspace <dir>', 'the folder that tools work in (default: this one)'),
  tokenFile,
  allow,
  config,
  dataDir,
];

/** The flags of a command that runs an agent. */
export const running = [...choosingModel, ...acting];

/** The same, for a command that has no one caller whose token could be used. */
export const unattended = running.filter((option) => option !== tokenFile);

/** The flags of a command that reads the journal. */
export const reading = [config, dataDir, json];

/** The flags of a command that records what a person says. */
export const answering = [by, ...reading];

export const yes = new Option('--yes', 'do it without asking; needed where there is no terminal');
export const ofTenant = single('--tenant <name>', "only this tenant's");
export const withAttribute = repeated('--attribute <key=value>', 'only those with this attribute');
export const ofTool = single('--tool <name>', 'only those of this tool');

/** The flags that narrow and page a list. */
export const listing = (defaultLimit: string): Option[] => [
  single('--search <text>', 'only those that have all these words'),
  withAttribute,
  single('--since <time>', 'from a time ago, such as 7d, or a date in UTC, such as 2026-03-01'),
  single('--until <time>', 'before such a time'),
  ofTenant,
  counted('--limit <count>', `how many (default: ${defaultLimit})`),
  single('--after <cursor>', 'go on where an earlier page ended'),
  new Option('--count', 'print only how many there are').conflicts(['limit', 'after']),
];
