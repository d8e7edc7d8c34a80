import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { play, project, step } from './agent.ts';

const KEY = `-----BEGIN OPENSSH PRIVATE KEY-----\n${'hunter2'.repeat(10)}\n`;

test('no tool, nor AGENTS.md, brings a secret to the model, which is told what to do', async () => {
  const { workspace, at } = project({ deploy: KEY, '.envrc': 'hunter2', 'a.ts': 'open' });
  fs.symlinkSync('deploy', at('AGENTS.md'));
  fs.linkSync(at('.envrc'), at('shot.png'));
  const { model, replies } = await play(
    [
      step('read_file', { path: 'deploy' }),
      step('view_image', { path: 'shot.png' }),
      step('edit_file', { path: '.envrc', old_text: 'h', new_text: 'x' }),
      step('search_files', { pattern: '.', path: 'deploy' }),
      step('search_files', { pattern: '.' }),
      step('list_files', {}),
      'Done.',
    ],
    { workspace },
  );
  expect(JSON.stringify(model.requests)).not.toContain('hunter2');
  const texts = replies.map((reply) => JSON.stringify(reply));
  for (const text of texts.slice(0, 4)) expect(text).toMatch(/is withheld.*ask the user/);
  for (const text of texts.slice(4)) expect(text).toMatch(/a\.ts.*leaves out 2 protected paths/);
});
