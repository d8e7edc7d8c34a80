// A child process that loads the sources through tsx spends seconds in the loader. Tests that start
// many children compile the program once instead, and run it with plain `node`.
import { mkdtempSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build, transform } from 'esbuild';
import { inject } from 'vitest';

/** Leaves other people's packages where they are installed, for Node to load. */
const installedPackages = {
  name: 'installed-packages',
  setup({ onResolve, resolve }) {
    onResolve({ filter: /^[@\w]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData?.isOwnLookUp || isBuiltin(path) || path.startsWith('@tollgate/')) return;
      const found = await resolve(path, { kind, resolveDir, pluginData: { isOwnLookUp: true } });
      if (found.errors.length > 0) return { errors: found.errors };
      return { path: pathToFileURL(found.path).href, external: true };
    });
  },
};

/** Lets a module still find the files that lie beside its source. */
const sourceLocations = {
  name: 'source-locations',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!source.includes('import.meta')) return;
      const define = {
        'import.meta.url': JSON.stringify(pathToFileURL(path)),
        'import.meta.filename': JSON.stringify(path),
        'import.meta.dirname': JSON.stringify(dirname(path)),
      };
      return { contents: (await transform(source, { loader: 'ts', define })).code };
    });
  },
};

/** Compiles a program, by its path or URL, with the sources that it imports. Gives the file to run. */
export async function compile(program) {
  const outdir = mkdtempSync(join(inject('programsFolder'), 'program-'));
  await build({
    entryPoints: { main: program instanceof URL ? fileURLToPath(program) : program },
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    // What the sources import lazily stays lazy.
    splitting: true,
    platform: 'node',
    format: 'esm',
    conditions: ['@tollgate/source'],
    plugins: [installedPackages, sourceLocations],
  });
  return join(outdir, 'main.mjs');
}
