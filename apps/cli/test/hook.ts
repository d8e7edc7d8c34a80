import { Readable } from 'node:stream';
import { main } from '../src/main.ts';
import { project } from './project.ts';

const EVENTS = {
  claude: { before: 'PreToolUse', after: 'PostToolUse', stop: 'Stop' },
  codex: { before: 'PreToolUse', after: 'PostToolUse', stop: 'Stop' },
  gemini: { before: 'BeforeTool', after: 'AfterTool', stop: 'AfterAgent' },
};

export const SHELLS = [
  ['claude', 'Bash'],
  ['codex', 'Bash'],
  ['gemini', 'run_shell_command'],
];

/** Why a reply denies its call, if it does. */
export const denialIn = (reply) =>
  reply.decision === 'deny' ? reply.reason : reply.hookSpecificOutput?.permissionDecisionReason;

/** A project, and a stand-in for a client that sends events as the real one was seen to. */
export function hooked(client, files = {}) {
  const work = project(files);
  const sessionId = `@default:${client}-s1`;
  let uses = 0;

  async function pipe(input, flags = ['--wait', '0']) {
    const [stdout, stderr] = [[], []];
    const into = (chunks) => ({ write: (chunk) => chunks.push(chunk) });
    const streams = { stdin: Readable.from([input]), stdout: into(stdout), stderr: into(stderr) };
    const code = await main(['hook', client, ...flags], work.ioOf(streams));
    return {
      code,
      reply: stdout.length > 0 && JSON.parse(stdout.join('')),
      stderr: stderr.join(''),
    };
  }

  const event = (moment, fields = {}) =>
    JSON.stringify({
      session_id: 's1',
      cwd: work.cwd,
      hook_event_name: EVENTS[client][moment],
      ...fields,
    });

  /** Sends the event before a call. `done` sends the one after it. */
  async function ask(tool, input, { flags, ...fields } = {}) {
    const id = client === 'gemini' ? undefined : `use-${++uses}`;
    const use = { tool_name: tool, tool_input: input, tool_use_id: id, ...fields };
    const { reply } = await pipe(event('before', use), flags);
    const done = async (response = 'ok', more = {}) =>
      (await pipe(event('after', { ...use, tool_response: response, ...more }))).reply;
    return { reply, denial: denialIn(reply), done };
  }

  const requests = async () => (await work.run('approvals', '--json')).json();

  return {
    ...work,
    sessionId,
    pipe,
    event,
    ask,
    requests,
    receipts: async () => (await work.run('receipts', sessionId, '--json')).json(),
    /** What comes of a call: `runs`, `denied`, or the rules that ask. */
    async outcome(tool, input, fields?) {
      const { denial, done } = await ask(tool, input, fields);
      if (denial === undefined) return done().then(() => 'runs');
      const request = (await requests()).find(({ id }) => denial.includes(id));
      return request ? request.rules.join() : denial;
    },
  };
}
