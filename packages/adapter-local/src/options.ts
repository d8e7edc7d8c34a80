import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { OptionError, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import type { Protections } from './boundary.ts';
import { isWithin } from './real-path.ts';

/** What a workspace protects, and how it runs commands. Protected paths need not exist. */
export interface LocalWorkspaceOptions {
  /** Host paths that, with all that is under them, can be neither read, listed nor written. */
  readonly hidden?: readonly string[];
  /** Host paths that cannot be written. */
  readonly readOnly?: readonly string[];
  /** Patterns, as in .gitignore, to hide besides `.env` files. `!.env.test` lifts one. */
  readonly denied?: readonly string[];
  /** With `none`, a command can do all that this process can. Defaults to `bubblewrap`. */
  readonly sandbox?: 'bubblewrap' | 'none';
  readonly commands?: {
    /** Gives this machine's whole network to commands whose host scope is `*`. */
    readonly network?: boolean;
    /** Variables to add to the clean environment. */
    readonly env?: Readonly<Record<string, string>>;
    /** Host folders that commands may read. The `bin` of each goes on the PATH. */
    readonly toolchains?: readonly string[];
  };
}

/** The options, checked and with their defaults. */
export interface Settings extends Protections {
  readonly sandbox: NonNullable<LocalWorkspaceOptions['sandbox']>;
  readonly commands: Required<NonNullable<LocalWorkspaceOptions['commands']>>;
}

const ENV_FILES = ['.env', '.env.*', '!.env.example', '!.env.sample', '!.env.template'];
const HOME_SECRETS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker', '.config'],
  ...['.netrc', '.npmrc', '.pypirc', '.git-credentials'],
];

const HostPath = z.string().transform((path) => resolve(path));
const ProtectedPath = z
  .string()
  .refine(
    (path) => existsSync(path) || !/^~|\*/.test(path),
    'must be a full path, with no ~ or *; patterns go under "denied"',
  )
  .pipe(HostPath);

/** What .gitignore takes letter for letter, or skips, so that the pattern would hide nothing. */
const MISREADINGS: readonly (readonly [RegExp, string])[] = [
  [/^\s*$|^#/, 'must not be empty, or start with #'],
  [
    /(^!?|\/)\.\.?(\/|$)|\/\/|^!?(~\/|\$\{?HOME)/,
    'must start at the workspace, with no ./, ../, // or ~/',
  ],
  [/^\s|[\r\n]|, /, 'must be one pattern, with no space before it; give several as a list'],
  [/(?<!\\)\{.*,.*\}|(?<!\\)\|/, 'must be one pattern: {a,b} and a|b give no choice here'],
  [/(?<!\\)\\([\w.]|$)|^\^/, 'must be a pattern as in .gitignore, with / between folders'],
  [/(?<!\\)\[[^\]]*$/, 'must close its [, or write it as \\['],
];

const DeniedPattern = z.string().superRefine((pattern, context) => {
  const [, problem] = MISREADINGS.find(([misread]) => misread.test(pattern)) ?? [];
  if (problem !== undefined) context.addIssue(problem);
});

const Options = z.strictObject({
  hidden: z.array(ProtectedPath).default([]),
  readOnly: z.array(ProtectedPath).default([]),
  denied: z
    .array(DeniedPattern)
    .default([])
    .transform((patterns) => [...ENV_FILES, ...patterns]),
  sandbox: z.enum(['bubblewrap', 'none']).default('bubblewrap'),
  commands: z
    .strictObject({
      network: z.boolean().default(false),
      env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.string()).default({}),
      toolchains: z.array(HostPath.refine(existsSync, 'must be a folder that exists')).default([]),
    })
    .prefault({}),
});

/** A folder named for this version, as version managers make, holds Node and nothing private. */
function nodeToolchain(): string[] {
  const prefix = dirname(dirname(process.execPath));
  return prefix.includes(process.versions.node) ? [prefix] : [];
}

/** These matter only in a workspace that holds the home folder: no other can reach them. */
function homeSecrets(root: string): string[] {
  const home = homedir();
  if (!existsSync(home) || !isWithin(root, realpathSync(home))) return [];
  return HOME_SECRETS.map((name) => join(home, name));
}

/** Checks the options for the workspace at a real path. */
export function settingsOf(root: string, options: LocalWorkspaceOptions): Settings {
  const { hidden, commands, ...rest } = parseOption(Options, options, 'workspace_invalid', []);
  // A leading / is the workspace's root. In a workspace of `/app`, `/app/keys` can mean either.
  const onHost = (options.denied ?? []).findIndex((pattern) => pattern.startsWith(`${root}/`));
  if (onHost >= 0 && !existsSync(join(root, root))) {
    const problem = 'must start at the workspace; leave out the folders that lead to it.';
    throw new OptionError('workspace_invalid', ['denied', onHost], problem);
  }
  const toolchains = [...commands.toolchains, ...nodeToolchain()];
  return {
    ...rest,
    root,
    hidden: [...hidden, ...homeSecrets(root)],
    commands: { ...commands, toolchains: toolchains.map((path) => realpathSync(path)) },
  };
}
