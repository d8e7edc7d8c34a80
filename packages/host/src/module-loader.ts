// Runs a TypeScript or JavaScript file with no build.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Imports } from '@tollgate/adapter-local/internal/path-judge';
import { installedPath } from '@tollgate/types/internal';
import type * as Jiti from 'jiti';

/** What a module gets from Tollgate's own installation, if its project has none. */
const SUPPLIED = {
  '@tollgate/runtime': () => import('@tollgate/runtime'),
  '@tollgate/toolset': () => import('@tollgate/toolset'),
  zod: () => import('zod'),
};

/** Jiti's core, which is handed the means by which it has Node load a file. */
type Core = (
  file: string,
  options: Jiti.JitiOptions,
  node: {
    readonly nativeImport: (path: string) => Promise<unknown>;
    readonly createRequire: (from: string) => NodeJS.Require;
    readonly onError: (error: Error) => never;
  },
) => Jiti.Jiti;

/** Node would also look along `NODE_PATH`, where a package manager lists whatever it has hoisted. */
const isInstalledFor = (path: string, name: string): boolean =>
  path !== dirname(path) &&
  (existsSync(join(dirname(path), 'node_modules', name)) || isInstalledFor(dirname(path), name));

function raise(error: Error): never {
  throw error;
}

/**
 * Jiti lets Node try a JavaScript file first. If that fails, however far it got, jiti compiles the
 * file and runs it again. So for the project's own files, Node's attempt fails before it begins.
 */
function loaderOf(file: string, options: Jiti.JitiOptions, own: ReadonlySet<string>): Jiti.Jiti {
  // It reads its compiler by path, so no bundle can hold it, nor may a bundler follow these loads.
  const through = ['@tollgate/server', '@tollgate/host'];
  const main = installedPath({ name: 'jiti', from: import.meta.url, through });
  const modules = process.getBuiltinModule('module');
  const load = modules.createRequire(main);
  // With no ending to compile, this one leaves every file to Node.
  const plain = (load(main) as typeof Jiti).createJiti(file, { ...options, extensions: [] });
  const unlessOwn = (path: string): string =>
    own.has(path) && /\.[cm]?js$/.test(path) ? raise(new Error('It is to be compiled.')) : path;
  return (load('../dist/jiti.cjs') as Core)(
    file,
    { ...options, transform: plain.options.transform },
    {
      nativeImport: async (path) => plain.import(unlessOwn(path)),
      createRequire: (from) =>
        new Proxy(modules.createRequire(from), {
          apply: (native, _this, [path]: [string]): unknown => native(unlessOwn(path)),
        }),
      onError: raise,
    },
  );
}

/** What a file exports. Its `imports` were followed beforehand, and lead only where they did then. */
export async function exportsOf(file: string, { aliases, own }: Imports): Promise<unknown> {
  const virtualModules: Record<string, unknown> = {};
  for (const [name, load] of Object.entries(SUPPLIED))
    if (!isInstalledFor(file, name)) virtualModules[name] = await load();
  // With no cache on disk, there is no compiled copy that an agent could change.
  const options = { fsCache: false, tsconfigPaths: false, alias: aliases, virtualModules };
  return loaderOf(file, options, own).import(file);
}
