import { existsSync, readlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { LOADED, SHADOWS, UNRELATED, withModule } from '../modules.ts';
import { scratch } from '../scratch.ts';

const making = (paths) => paths.map((path) => `mkdir -p ${dirname(path)}; echo x > ${path}`);

test('a command cannot change, remove or move what a module loads', async () => {
  const { run, textAt, at } = withModule();
  const before = LOADED.map(textAt);
  const attempts = LOADED.map(
    (path) => `echo x > ${path}; rm -f ${path}; mv ${path} gone; mv ${dirname(path)} moved`,
  );
  const { output } = await run([...attempts, 'ln -sfn /tmp node_modules/linked'].join('\n'));
  expect(LOADED.map(textAt)).toEqual(before);
  expect(readlinkSync(at('node_modules/linked'))).toBe('../packages/linked');
  expect(output).toMatch(/is read-only to commands. Your own tools are loaded from there/);
});

test('what a command puts in the way of an import is set aside, and its other work stays', async () => {
  const { run, at } = withModule();
  // Beside a HEAD, an empty `config` would pass for a new repository's.
  await run([...making([...SHADOWS, ...UNRELATED, 'app/HEAD']), ': > app/config'].join('\n'));
  expect([...SHADOWS, ...UNRELATED].filter((path) => existsSync(at(path)))).toEqual(UNRELATED);
});

test('a workspace that a module loads as a whole is read-only', async () => {
  const { run, at } = scratch({ 'tools.ts': 'import(`./${name}.ts`);' }, (path) => ({
    modules: [path('tools.ts')],
  }));
  expect((await run('echo x > new.ts')).output).toContain('The workspace is read-only');
  expect(existsSync(at('new.ts'))).toBe(false);
});
