// Runs a real client, with a home folder of its own and no variables but those given here.
import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { INSTALLED } from '../src/versions.ts';
import { startModel } from './model.ts';

const TOLLGATE = join(import.meta.dirname, '../../../apps/cli/dist/bin.js');

if (Object.keys(networkInterfaces()).some((name) => name !== 'lo'))
  throw new Error('The clients must have no network but loopback; run `pnpm test:clients`.');

/** Each is set to run commands and edits without a question of its own, unless it is `wary`. */
export const CLIENTS = {
  claude: {
    program: '@anthropic-ai/claude-code/cli-wrapper.cjs',
    args: ['-p', 'Go', '--permission-mode', 'default', '--allowedTools', 'Bash,Write'],
    wary: ['-p', 'Go', '--permission-mode', 'default'],
    settingsFile: '.claude/settings.json',
    home: () => ({}),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'scripted',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
    }),
    shell: (command, description = 'A step') => ({ name: 'Bash', input: { command, description } }),
    write: (path, content) => ({ name: 'Write', input: { file_path: path, content } }),
  },
  codex: {
    program: '@openai/codex/bin/codex.js',
    // The flag stands for the user's review of the hooks, which needs a terminal.
    args: ['exec', 'Go', '--dangerously-bypass-hook-trust', '--sandbox', 'workspace-write'],
    wary: ['exec', 'Go', '--dangerously-bypass-hook-trust', '--sandbox', 'read-only'],
    settingsFile: '.codex/hooks.json',
    home: (url, cwd) => ({
      '.codex/config.toml': `
        model = "gpt-5.5"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        # Otherwise its sandbox puts a .git in /tmp, which other suites would take for their repository.
        sandbox_workspace_write.exclude_slash_tmp = true
        model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses" }
        projects."${cwd}".trust_level = "trusted"`,
    }),
    env: () => ({}),
    shell: (cmd) => ({ name: 'exec_command', input: { cmd } }),
    write: (path, content) => ({
      name: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n+${content}*** End Patch\n`,
    }),
  },
  gemini: {
    program: '@google/gemini-cli/bundle/gemini.js',
    args: ['-p', 'Go', '--model', 'gemini-2.5-pro', '--approval-mode', 'yolo'],
    settingsFile: '.gemini/settings.json',
    home: (_url, cwd) => ({
      '.gemini/trustedFolders.json': JSON.stringify({ [cwd]: 'TRUST_FOLDER' }),
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
      }),
    }),
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'scripted' }),
    shell: (command, description = 'A step') => ({
      name: 'run_shell_command',
      input: { command, description },
    }),
    write: (path, content) => ({ name: 'write_file', input: { file_path: path, content } }),
  },
};

function writeAll(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
}

/** A repository whose client has the settings that `tollgate hook settings` prints with `flags`. */
export async function project(name, files, flags) {
  const client = CLIENTS[name];
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-clients-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  const [cwd, home] = [join(root, 'work'), join(root, 'home')];
  for (const folder of [cwd, home]) fs.mkdirSync(folder);

  async function run(program, args, more = {}) {
    const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home, ...more };
    const running = promisify(execFile)(program, args, { cwd, env, timeout: 240_000 });
    running.child.stdin.end();
    return (await running).stdout;
  }
  const tollgate = async (...args) => JSON.parse(await run(process.execPath, [TOLLGATE, ...args]));

  await run('git', ['init']);
  writeAll(cwd, files);
  const settings = await tollgate('hook', 'settings', name, ...flags);
  const setUp = () => writeAll(cwd, { [client.settingsFile]: JSON.stringify(settings) });

  return {
    settings,
    path: (file) => join(cwd, file),
    read: (file) =>
      fs.existsSync(join(cwd, file)) ? fs.readFileSync(join(cwd, file), 'utf8') : undefined,
    tollgate: (...args) => tollgate(...args, '--json'),
    /** Has the client take the model's steps, and gives what the model was told of each. */
    async play(steps, args = client.args) {
      const model = await startModel(steps);
      onTestFinished(model.close);
      setUp();
      writeAll(home, client.home(model.url, cwd));
      const program = join(INSTALLED, 'node_modules', client.program);
      await run(process.execPath, [program, ...args], client.env(model.url));
      return model.told;
    },
  };
}
