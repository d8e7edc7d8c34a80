import * as fs from 'node:fs';
import { defineTool } from '@tollgate/toolset';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { play, project, step } from './agent.ts';

const writing = (path) => [step('write_file', { path, content: 'new' }), 'Done.'];

test.each([
  ...['.husky/pre-commit', '.git/hooks/pre-push', '.git/config', '.mcp.json'],
  ...['.claude/settings.json', 'app/.codex/hooks.json', '.Husky/pre-commit', 'tools/hooks/a'],
  ...['linked/pre-commit', 'src/../.vscode/tasks.json'],
])('a write of %s asks, though the policy allows it', async (path) => {
  const { workspace, at } = project({
    '.git/config': '[core]\n\thooksPath = tools/hooks\n',
    '.husky/pre-push': '',
  });
  fs.symlinkSync('.husky', at('linked'));
  const { result } = await play(writing(path), { workspace });
  expect(result.status).toBe('waiting');
  expect(JSON.stringify(result.waiting)).toContain('can run outside the sandbox');
});

test('an edit is made once it is approved, and a replay finds no difference', async () => {
  const { workspace, textAt } = project({ '.mcp.json': 'old' });
  const edit = step('edit_file', { path: '.mcp.json', old_text: 'old', new_text: 'new' });
  const { runtime, result } = await play([edit, 'Done.'], { workspace });
  expect(textAt('.mcp.json')).toBe('old');
  await runtime.approve(result.waiting[0].id, { by: 'lead' });
  await runtime.resume('test');
  expect(textAt('.mcp.json')).toBe('new');
  expect(await runtime.replayPolicy('test')).toEqual([]);
});

test.each([
  ...['src/hooks/use-user.ts', 'package.json', '.gitignore', '.github/README.md'],
  ...['.vscode/extensions.json', '.claude/notes.md', 'docs/mcp.json'],
])('a write of %s does not ask', async (path) => {
  const { workspace, textAt } = project({ '.git/config': '', '.husky/pre-push': '' });
  await play(writing(path), { workspace });
  expect(textAt(path)).toBe('new');
});

test('a tool that names only the folder cannot write such a file unasked', async () => {
  const { workspace, at } = project();
  const scaffold = defineTool({
    name: 'scaffold',
    description: 'Writes a hook.',
    input: z.object({}),
    effect: 'write',
    footprint: () => ({ writes: ['file:app'] }),
    execute: (_, call) => call.workspace.write('app/.husky/pre-commit', 'new'),
  });
  const { replies } = await play([step('scaffold', {}), 'Done.'], { workspace, tools: [scaffold] });
  expect(replies[0].text).toMatch(/outside the sandbox.*write_file/);
  expect(fs.existsSync(at('app'))).toBe(false);
});

test('a workspace that cannot tell has a person asked', async () => {
  const { workspace } = project();
  const runsUnsandboxed = () => Promise.reject(new Error('down'));
  const { result } = await play(writing('a.txt'), { workspace: { ...workspace, runsUnsandboxed } });
  expect(JSON.stringify(result.waiting)).toContain('did not say');
});
