// What the clients' own tools do. One that is not listed is `external`, as an MCP tool is.
import type { Effect, JsonObject, Risk } from '@tollgate/types';
import { z } from 'zod';

type Names = (args: JsonObject) => string[];

/** What is known of a tool that a client runs. */
export interface Description {
  readonly effect: Effect;
  readonly risk?: Risk;
  readonly repeatable?: boolean;
  readonly untrusted?: boolean;
  /** The arguments that rules can read. A newer client may send more. */
  readonly input?: z.ZodRawShape;
  /** Arguments that a model rewords when it tries again. They are no part of the call. */
  readonly incidental?: readonly string[];
  /** Paths, as the client would be given them. With none of these three, a call may touch anything. */
  readonly reads?: Names;
  readonly writes?: Names;
  readonly hosts?: Names;
  /** The arguments with a bash script, and with the folder that it starts in. */
  readonly script?: string;
  readonly folder?: string;
  /** Whether it prints lines of files that its arguments do not name. */
  readonly isSearch?: boolean;
  readonly preview?: 'content' | 'replacement';
  /** A call for which this holds is more than the rest says, and counts as undescribed. */
  readonly unless?: (args: JsonObject) => boolean;
}

export type Descriptions = Readonly<Record<string, Description>>;

/** The texts under some keys, each of which may hold a list. */
export const textsAt =
  (...keys: readonly string[]): Names =>
  (args) =>
    keys.flatMap((key) => args[key]).filter((value) => typeof value === 'string');

const folderAt =
  (key: string): Names =>
  (args) => [textsAt(key)(args)[0] || '.'];

const hostsIn = (text: string): string[] =>
  text.split(/\s+/).flatMap((word) => URL.parse(word)?.hostname || []);

/** Codex trims a header's line, so one that is indented counts too. */
const PATCHED_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/s;

const patchedFiles: Names = (args) =>
  textsAt('command')(args)
    .flatMap((patch) => patch.split('\n'))
    .flatMap((line) => PATCHED_FILE.exec(line)?.[1]?.trim() ?? []);

const text = z.string();
const optional = (...keys: string[]): z.ZodRawShape =>
  Object.fromEntries(keys.map((key) => [key, z.unknown().optional()]));

const nothing: Names = () => [];
const each = (description: Description, names: readonly string[]): Descriptions =>
  Object.fromEntries(names.map((name) => [name, description]));

/** It touches only the client's own state. The calls of a subagent that it starts come one by one. */
const BOOKKEEPING: Description = { effect: 'read', reads: nothing, untrusted: false };
const QUESTION: Description = { ...BOOKKEEPING, effect: 'interact' };
const MCP_RESOURCE: Description = { effect: 'network' };
const WEB_SEARCH: Description = { effect: 'network', input: { query: text } };
const EXTERNAL: Description = { effect: 'external' };

const reading = (reads: Names, input: z.ZodRawShape): Description => ({
  effect: 'read',
  untrusted: false,
  reads,
  input,
});

const writing = (writes: Names, input: z.ZodRawShape): Description => ({
  effect: 'write',
  untrusted: false,
  writes,
  input,
});

const shell = (incidental: readonly string[], ...more: string[]): Description => ({
  effect: 'execute',
  script: 'command',
  input: { command: text, ...optional(...more) },
  incidental,
});

const WRITE_FILE: Description = {
  ...writing(textsAt('file_path'), { file_path: text, content: text }),
  preview: 'content',
};

const replacing = (more: string): Description => ({
  ...writing(textsAt('file_path'), {
    ...{ file_path: text, old_string: text, new_string: text },
    ...optional(more),
  }),
  preview: 'replacement',
});

export const CLAUDE_TOOLS: Descriptions = {
  Bash: shell(['description', 'timeout'], 'run_in_background', 'dangerouslyDisableSandbox'),
  Monitor: { ...shell(['description', 'timeout_ms']), unless: (args) => 'ws' in args },
  Read: reading(textsAt('file_path'), { file_path: text, ...optional('offset', 'limit', 'pages') }),
  Glob: reading(folderAt('path'), { pattern: text, ...optional('path') }),
  Grep: {
    ...reading(folderAt('path'), { pattern: text, ...optional('path', 'glob', 'output_mode') }),
    isSearch: true,
  },
  Write: WRITE_FILE,
  Edit: replacing('replace_all'),
  MultiEdit: writing(textsAt('file_path'), { file_path: text, ...optional('edits') }),
  NotebookEdit: writing(textsAt('notebook_path'), {
    notebook_path: text,
    ...optional('new_source', 'cell_id', 'cell_type', 'edit_mode'),
  }),
  WebFetch: {
    effect: 'network',
    input: { url: text },
    incidental: ['prompt'],
    hosts: (args) => textsAt('url')(args).flatMap((url) => URL.parse(url)?.hostname ?? []),
  },
  WebSearch: WEB_SEARCH,
  AskUserQuestion: QUESTION,
  ...each({ ...BOOKKEEPING, unless: (args) => args.isolation === 'remote' }, ['Agent', 'Task']),
  ...each(BOOKKEEPING, [
    ...['TodoWrite', 'TaskCreate', 'TaskGet', 'TaskList', 'TaskUpdate', 'TaskOutput', 'TaskStop'],
    ...['EnterPlanMode', 'ExitPlanMode', 'Skill', 'ToolSearch', 'ListAgents', 'ReportFindings'],
    ...['ScheduleWakeup', 'CronList', 'ListMcpResourcesTool', 'StructuredOutput'],
  ]),
  ReadMcpResourceTool: MCP_RESOURCE,
  ...each(EXTERNAL, [
    ...['PowerShell', 'Workflow', 'CronCreate', 'CronDelete', 'EnterWorktree', 'ExitWorktree'],
    ...['RemoteTrigger', 'PushNotification', 'Artifact', 'SendMessage'],
  ]),
};

export const CODEX_TOOLS: Descriptions = {
  Bash: shell(['description']),
  apply_patch: writing(patchedFiles, {
    command: text.refine((command) => patchedFiles({ command }).length > 0, 'must name a file'),
  }),
  view_image: reading(textsAt('path'), { path: text }),
  request_user_input: QUESTION,
  ...each(BOOKKEEPING, [
    ...['update_plan', 'tool_search', 'list_agent_models', 'spawn_agent', 'send_input'],
    ...['wait_agent', 'resume_agent', 'close_agent', 'list_mcp_resources'],
  ]),
  read_mcp_resource: MCP_RESOURCE,
};

export const GEMINI_TOOLS: Descriptions = {
  run_shell_command: {
    ...shell(['description', 'delay_ms'], 'dir_path', 'is_background'),
    folder: 'dir_path',
  },
  read_file: reading(textsAt('file_path'), {
    file_path: text,
    ...optional('start_line', 'end_line'),
  }),
  list_directory: reading(folderAt('dir_path'), optional('dir_path')),
  glob: reading(folderAt('dir_path'), { pattern: text, ...optional('dir_path') }),
  grep_search: {
    ...reading(folderAt('dir_path'), { pattern: text, ...optional('dir_path', 'include_pattern') }),
    isSearch: true,
  },
  write_file: WRITE_FILE,
  replace: { ...replacing('allow_multiple'), incidental: ['instruction'] },
  web_fetch: {
    effect: 'network',
    input: optional('prompt', 'url'),
    hosts: (args) => textsAt('prompt', 'url')(args).flatMap(hostsIn),
  },
  google_web_search: WEB_SEARCH,
  ask_user: QUESTION,
  ...each(BOOKKEEPING, [
    ...['write_todos', 'update_topic', 'enter_plan_mode', 'exit_plan_mode', 'activate_skill'],
    ...['invoke_agent', 'complete_task', 'get_internal_docs', 'list_mcp_resources'],
    ...['list_background_processes', 'read_background_output'],
  ]),
  read_mcp_resource: MCP_RESOURCE,
  read_many_files: EXTERNAL,
};
