// A user upgrades the runtime, and a library of their tools still has a release's packages.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { compileInto, newUser, releases, run, today, writeFiles } from './versions.ts';

test.each(releases)('failures from $name mean the same', async ({ project }) => {
  writeFiles(project, { 'library.mjs': "export * from '@tollgate/runtime';\n" });
  const program = await compileInto(today.project, join(import.meta.dirname, 'library-child.ts'));
  const library = pathToFileURL(join(project, 'library.mjs')).href;
  expect(await run(newUser(today), process.execPath, [program, library])).toMatchObject({
    exitCode: 0,
    stdout: 'failure,unknown\n'.repeat(3),
  });
});
