// Which places decide what a JavaScript module runs. A place that is empty counts too, if a file there
// would be found before the one that is meant.

import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { foldersAbove, isWithin } from '../real-path.ts';
import { dependenciesOf, manifestIn, targetsOf } from './manifest.ts';
import { specifiersIn } from './specifiers.ts';
import type { Specifier } from './specifiers.ts';

const MAX_FILES = 5000;
/** One write asks several times, and a large program takes a while to read. */
const KEPT_MS = 2000;

const SCRIPTS = ['.js', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts', '.mtsx', '.ctsx'];
const ENDINGS = [...SCRIPTS, '.json', '.node'];
const COMPILED = /\.([cm]?)j(sx?)$/;
const PATH = /^(\.\.?(\/|$)|\/)/;
const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** What cannot be read cannot be loaded either. */
function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;
const isInstalled = (path: string): boolean => path.split(sep).includes('node_modules');
const packageFolders = (path: string): string[] =>
  foldersAbove(path).map((folder) => join(folder, 'node_modules'));

/** Follows the imports of some modules. */
class Trace {
  /** Paths as they are spelt, each with all that is under it. */
  readonly places = new Set<string>();
  /** Real paths of the files with an import that could lead anywhere. */
  readonly computing = new Set<string>();
  readonly #files = new Set<string>();
  readonly #seen = new Set<string>();

  constructor(modules: readonly string[]) {
    for (const module of modules) this.#take(module);
    for (const file of this.#files) {
      if (this.isCutShort) break;
      this.#read(file);
    }
  }

  get isCutShort(): boolean {
    return this.#files.size > MAX_FILES;
  }

  #isNew(kind: 'file' | 'name' | 'folder' | 'package', path: string): boolean {
    const before = this.#seen.size;
    return this.#seen.add(`${kind} ${path}`).size > before;
  }

  #take(path: string): void {
    if (!this.#isNew('file', path)) return;
    this.places.add(path);
    if (isFile(path) && !/\.(json|node)$/.test(path)) this.#files.add(realpathSync(path));
  }

  #read(file: string): void {
    for (const folder of packageFolders(file)) this.places.add(folder);
    const scopes = foldersAbove(file).map((folder) => join(folder, 'package.json'));
    const scope = scopes.find(isFile);
    for (const path of scope ? scopes.slice(0, scopes.indexOf(scope) + 1) : scopes)
      this.places.add(path);
    const manifest = scope && manifestIn(dirname(scope));
    for (const specifier of specifiersIn(textOf(file))) {
      this.#follow(specifier, file);
      for (const text of manifest ? targetsOf(manifest, specifier.text) : [])
        this.#follow({ ...specifier, text }, scope ?? file);
    }
  }

  #follow({ text: given, isPrefix }: Specifier, file: string): void {
    const text = given.startsWith('file:///') ? fileURLToPath(given) : given;
    if (isPrefix && /^(\.*|\/|#.*|file:.*)$/.test(text)) this.computing.add(file);
    else if (!PATH.test(text)) this.#takePackage(PACKAGE_NAME.exec(text)?.[0] ?? '', file);
    else if (isPrefix) this.#takeFolder(resolve(dirname(file), dirname(`${text}*`)));
    else {
      const path = resolve(dirname(file), text);
      this.#takeNamed(path, file);
      // Before jiti tries `../name.js` as `../name.ts`, it looks for `./name.js`.
      const isPlain = ['', ...SCRIPTS].some((ending) => statOf(path + ending));
      if (text.startsWith('../') && !isPlain) this.#takeNamed(resolve(file, text), file);
    }
  }

  /** Every file that a path can stand for. */
  #takeNamed(path: string, importer: string): void {
    // A folder around the importer holds much else, and cannot be replaced while that is protected.
    if (!isWithin(path, importer)) this.#take(path);
    if (!this.#isNew('name', path)) return;
    for (const ending of ENDINGS) this.#take(path + ending);
    if (COMPILED.test(path)) this.#take(path.replace(COMPILED, '.$1t$2'));
    if (!statOf(path)?.isDirectory()) return;
    this.#take(join(path, 'package.json'));
    for (const entry of ['index', manifestIn(path)?.main || 'index'])
      this.#takeNamed(resolve(path, entry), importer);
  }

  #takeFolder(folder: string): void {
    this.places.add(folder);
    if (!statOf(folder)?.isDirectory() || !this.#isNew('folder', realpathSync(folder))) return;
    for (const name of readdirSync(folder)) {
      const path = join(folder, name);
      if (SCRIPTS.some((ending) => name.endsWith(ending))) this.#take(path);
      else if (!/^(node_modules|\.git)$/.test(name) && !this.isCutShort) this.#takeFolder(path);
    }
  }

  /** A package can be a link to a folder of the repository, and so can those that it depends on. */
  #takePackage(name: string, from: string): void {
    if (name === '' || isBuiltin(name)) return;
    const found = packageFolders(from)
      .map((folder) => join(folder, name))
      .find(statOf);
    if (found === undefined || !this.#isNew('package', found)) return;
    const real = realpathSync(found);
    const inside = join(real, 'package.json');
    if (!isInstalled(real)) this.places.add(found);
    for (const folder of packageFolders(inside))
      if (!isInstalled(dirname(folder))) this.places.add(folder);
    const manifest = manifestIn(real);
    for (const dependency of manifest ? dependenciesOf(manifest) : [])
      this.#takePackage(dependency, inside);
  }
}

/** Gives the host paths that decide what these modules run, as they are now. They need not exist. */
export function placesOfModules(modules: readonly string[]): () => readonly string[] {
  let kept = { places: [] as string[], until: -Infinity };
  return () => {
    if (performance.now() >= kept.until)
      kept = { places: [...new Trace(modules).places], until: performance.now() + KEPT_MS };
    return kept.places;
  };
}

/** Why the workspace at `root` could not keep all that a module imports from change, if that is so. */
export function unprotectable(module: string, root: string): string | undefined {
  const { computing, isCutShort } = new Trace([module]);
  if (isCutShort) return `it imports over ${MAX_FILES} files, too many to protect; import fewer.`;
  const file = [...computing].find((path) => isWithin(root, path) && !isInstalled(path));
  return (
    file &&
    `${file} works out what to import as it runs, so the agent could change that. Begin the path with its folder, as in import(\`./plugins/\${name}.ts\`), or set "workspace" to a folder that does not hold this code.`
  );
}
