import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { publishedPackages, ROOT } from '../../src/packages.ts';
import { run } from './programs.ts';

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bundle-'));
afterAll(() => rmSync(scratch, { recursive: true }));

let modules;
beforeAll(async () => {
  const contents = publishedPackages()
    .filter(({ shortName }) => shortName !== 'cli')
    .map(({ name, folder }) => `export * as "${name}" from ${JSON.stringify(`${folder}/dist`)};`)
    .join('\n');
  const { metafile } = await build({
    stdin: { contents, resolveDir: ROOT },
    absWorkingDir: ROOT,
    outfile: join(scratch, 'bundle.mjs'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    metafile: true,
    // Outside `node_modules`, it warns of each import that it drops.
    logLevel: 'error',
  });
  modules = metafile.inputs;
});

test('all the packages load from one bundle, with nothing installed', async () => {
  expect(await run(scratch, process.execPath, ['bundle.mjs'])).toBe('');
});

const isOthers = (path) => path.includes('node_modules/');

/** Whether loading a dependency comes to a `require` that the bundle cannot answer itself. */
function requiresOutside(path) {
  const reached = new Set([path]);
  for (const module of reached)
    for (const { path: next, kind, external } of modules[module].imports) {
      if (external && kind === 'require-call') return true;
      if (!external) reached.add(next);
    }
  return false;
}

// Which module is first to load depends on what an application uses, so each must see to it itself.
test('a module imports bundled-require before any dependency that needs it', () => {
  const needs = Object.entries(modules)
    .filter(([path]) => !isOthers(path))
    .flatMap(([module, { imports }]) =>
      imports.flatMap(({ path, original }, place) => {
        if (!isOthers(path) || !requiresOutside(path)) return [];
        const isMet = imports.slice(0, place).some((one) => one.path.includes('bundled-require'));
        return { module, dependency: original, isMet };
      }),
    );
  expect(needs.map(({ dependency }) => dependency)).toContain('pino');
  expect(needs.filter(({ isMet }) => !isMet)).toEqual([]);
});
