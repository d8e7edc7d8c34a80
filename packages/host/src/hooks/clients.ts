// How each client speaks to its hooks.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Json, JsonObject } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import type { Surroundings } from '../options.ts';
import { CLAUDE_TOOLS, CODEX_TOOLS, GEMINI_TOOLS } from './built-ins.ts';
import type { Descriptions } from './built-ins.ts';

export type Moment = 'before' | 'after' | 'turn_over';

export interface Client {
  readonly settingsFile: string;
  readonly events: Readonly<Record<string, Moment>>;
  /** A hook's settings besides its command. */
  readonly limits: (timeoutS: number, blocks: boolean) => JsonObject;
  readonly tools: Descriptions;
  /** Arguments that any tool may be given, and that only the client reads. */
  readonly incidental?: readonly string[];
  /** The folder that it was started in, which the agent cannot change. */
  readonly startedIn: (surroundings: Surroundings) => string | undefined;
  /** Where it keeps plans, notes and long results for its agent. */
  readonly ownFolders: (env: Surroundings['env'], transcript: string | undefined) => string[];
  /** What else it may take a path to mean. */
  readonly readings?: (path: string, cwd: string) => string[];
  /** Why a call cannot be judged as it is. */
  readonly objection?: (tool: string, input: JsonObject, cwd: string) => string | undefined;
  readonly deny: (reason: string) => JsonObject;
  /** Has a call run with other arguments. Nothing, if the client cannot be made to. */
  readonly edit: (edited: JsonObject, input: JsonObject) => JsonObject | undefined;
  /** The same reply, but with the client's own question left out. */
  readonly skipPrompt?: (reply: JsonObject) => JsonObject;
  /** Has the model shown another result. */
  readonly replaceResult: (response: Json) => JsonObject;
  /** Set if the result of a command that has failed cannot be replaced. */
  readonly keepsFailures?: boolean;
}

const beforeUse = (fields: JsonObject): JsonObject => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields },
});

const denyUse = (reason: string): JsonObject =>
  beforeUse({ permissionDecision: 'deny', permissionDecisionReason: reason });

const inSeconds: Client['limits'] = (timeout, blocks) => ({
  timeout,
  ...(blocks && { onFailure: 'block' }),
});

const textOf = (value: Json | undefined): string =>
  typeof value === 'string' ? value : JSON.stringify(value);

const claude: Client = {
  settingsFile: '.claude/settings.json',
  events: {
    PreToolUse: 'before',
    PostToolUse: 'after',
    PostToolUseFailure: 'after',
    Stop: 'turn_over',
  },
  limits: inSeconds,
  tools: CLAUDE_TOOLS,
  startedIn: ({ env }) => env.CLAUDE_PROJECT_DIR,
  ownFolders: (env, transcript) => [
    join(env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), 'plans'),
    join(env.CLAUDE_CODE_TMPDIR ?? '/tmp', `claude-${process.getuid?.() ?? ''}`),
    ...(transcript?.endsWith('.jsonl')
      ? [join(dirname(transcript), 'memory'), transcript.slice(0, -'.jsonl'.length)]
      : []),
  ],
  deny: denyUse,
  edit: (updatedInput) => beforeUse({ updatedInput }),
  skipPrompt: ({ hookSpecificOutput: fields }) =>
    beforeUse({ ...(isJsonObject(fields) && fields), permissionDecision: 'allow' }),
  replaceResult: (updatedToolOutput) => ({
    hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput },
  }),
  keepsFailures: true,
};

const codex: Client = {
  settingsFile: '.codex/hooks.json',
  events: { PreToolUse: 'before', PostToolUse: 'after', Stop: 'turn_over' },
  limits: inSeconds,
  tools: CODEX_TOOLS,
  // An event's `cwd` is whichever folder the model chose for its command.
  startedIn: ({ cwd }) => cwd,
  ownFolders: () => [],
  deny: denyUse,
  // Without "allow" it runs the original. With it, its own approvals and its sandbox still hold.
  edit: (updatedInput, input) =>
    // Of a command or a patch it takes only the text, and of an MCP tool's arguments all.
    'command' in input && typeof updatedInput.command !== 'string'
      ? undefined
      : beforeUse({ permissionDecision: 'allow', updatedInput }),
  replaceResult: (response) => ({ decision: 'block', reason: textOf(response) }),
};

function decoded(path: string): string {
  try {
    return decodeURIComponent(path.replace(/^file:\/\/[^/]*/, ''));
  } catch {
    return path;
  }
}

const gemini: Client = {
  settingsFile: '.gemini/settings.json',
  events: { BeforeTool: 'before', AfterTool: 'after', AfterAgent: 'turn_over' },
  limits: (timeoutS) => ({ timeout: timeoutS * 1000 }),
  tools: GEMINI_TOOLS,
  incidental: ['wait_for_previous'],
  startedIn: ({ env }) => env.GEMINI_PROJECT_DIR,
  ownFolders: (_env, transcript) =>
    transcript && /\/chats\/[^/]+$/.test(transcript) ? [dirname(dirname(transcript))] : [],
  readings: (path, cwd) => [
    decoded(path),
    ...(existsSync(resolve(cwd, path)) ? [] : [decoded(path.replace(/^@[\\/]*/, ''))]),
  ],
  objection(tool, { file_path: path, old_string: old }, cwd) {
    if (tool !== 'replace' || typeof path !== 'string' || old === '') return undefined;
    // It would edit any file of the project whose path ends so.
    if (isAbsolute(path) || existsSync(resolve(cwd, path))) return undefined;
    return 'There is no file at that path. Give its whole path.';
  },
  deny: (reason) => ({ decision: 'deny', reason }),
  // It lays these over the model's arguments, so none can be taken away.
  edit: (edited, input) =>
    Object.keys(input).every((key) => key in edited)
      ? { hookSpecificOutput: { hookEventName: 'BeforeTool', tool_input: edited } }
      : undefined,
  replaceResult: (response) => ({
    decision: 'deny',
    reason: textOf(isJsonObject(response) ? response.llmContent : response),
  }),
};

export const CLIENTS = { claude, codex, gemini };

export type ClientName = keyof typeof CLIENTS;
