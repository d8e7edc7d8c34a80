// Which places decide what a JavaScript module runs. A place that is empty counts too, if a file there
// would be found before the one that is meant.

import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { foldersAbove, isWithin, statIfAllowed } from '../real-path.ts';
import { dependenciesOf, manifestIn, targetsOf } from './manifest.ts';
import { specifiersIn } from './specifiers.ts';
import type { Specifier } from './specifiers.ts';
import { tsconfigFor } from './tsconfig.ts';
import type { Tsconfig } from './tsconfig.ts';

const MAX_FILES = 5000;
/** One write asks several times, and a large program takes a while to read. */
const KEPT_MS = 2000;

const SCRIPTS = ['.js', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts', '.mtsx', '.ctsx'];
const ENDINGS = [...SCRIPTS, '.json', '.node'];
const COMPILED = /\.([cm]?)j(sx?)$/;
const DECLARATIONS = /\.d\.[cm]?ts$/;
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
const filesNamedBy = (path: string): string[] => [
  path,
  ...ENDINGS.map((ending) => path + ending),
  path.replace(COMPILED, '.$1t$2'),
];
const packageFolders = (path: string): string[] =>
  foldersAbove(path).map((folder) => join(folder, 'node_modules'));

/** Whether a place lies in one of these real folders, with no link on the way that could lead out. */
function isCovered(place: string, folders: ReadonlySet<string>): boolean {
  const above = dirname(place);
  const isInside = above !== place && (folders.has(above) || isCovered(above, folders));
  return isInside && !statIfAllowed(place)?.isSymbolicLink();
}

/** Follows the imports of some modules, as they are now. */
export class Imports {
  /** Paths as they are spelt, each with all that is under it. */
  readonly places = new Set<string>();
  /** Where each name leads that is no package's, and that a tsconfig.json maps. */
  readonly aliases: Record<string, string> = {};
  /** Why one set of aliases cannot serve all of the files, if that is so. */
  ambiguity: string | undefined;
  /** Real paths of the scripts that are reached other than through a package. */
  readonly own: ReadonlySet<string>;
  /** Real paths of the files with an import that could lead anywhere. */
  readonly #computing = new Set<string>();
  readonly #files = new Set<string>();
  /** The imports of packages that are links to folders of the repository. */
  readonly #linked: { readonly folder: string; readonly name: string }[] = [];
  readonly #tsconfigs = new Map<string, Tsconfig>();
  readonly #seen = new Set<string>();

  constructor(modules: readonly string[]) {
    for (const module of modules) this.#take(module);
    this.#readAll();
    this.own = new Set([...this.#files].filter((file) => !isInstalled(file)));
    // Such a package is protected whole, but may import what lies outside it.
    for (const { folder, name } of this.#linked) this.#enter(folder, name);
    const whole = new Set(this.#linked.map(({ folder }) => folder));
    for (const place of this.places) if (isCovered(place, whole)) this.places.delete(place);
  }

  /** Why the workspace at `root` could not keep all that is imported from change, if that is so. */
  exposureIn(root: string): string | undefined {
    if (this.#isCutShort)
      return `it imports over ${MAX_FILES} files, too many to protect; import fewer.`;
    const file = [...this.#computing].find((path) => isWithin(root, path) && this.own.has(path));
    return (
      file &&
      `${file} works out what to import as it runs, so the agent could change that. Begin the path with its folder, as in import(\`./plugins/\${name}.ts\`), or set "workspace" to a folder that does not hold this code.`
    );
  }

  get #isCutShort(): boolean {
    return this.#files.size > MAX_FILES;
  }

  #isNew(kind: 'file' | 'text' | 'name' | 'folder' | 'package' | 'entry', path: string): boolean {
    const before = this.#seen.size;
    return this.#seen.add(`${kind} ${path}`).size > before;
  }

  #take(path: string): void {
    if (!this.#isNew('file', path)) return;
    this.places.add(path);
    if (isFile(path) && !/\.(json|node)$/.test(path)) this.#files.add(realpathSync(path));
  }

  #readAll(): void {
    for (const file of this.#files)
      if (!this.#isCutShort && this.#isNew('text', file)) this.#read(file);
  }

  #read(file: string): void {
    for (const folder of packageFolders(file)) this.places.add(folder);
    const scopes = foldersAbove(file).map((folder) => join(folder, 'package.json'));
    const scope = scopes.find(isFile);
    for (const path of scope ? scopes.slice(0, scopes.indexOf(scope) + 1) : scopes)
      this.places.add(path);
    const manifest = scope && manifestIn(dirname(scope));
    for (const specifier of specifiersIn(textOf(file))) {
      const targets = manifest ? targetsOf(manifest, specifier.text) : [];
      if (!this.#follow(specifier, file) && targets.length === 0) this.#takeAlias(specifier, file);
      for (const text of targets) this.#follow({ ...specifier, text }, scope ?? file);
    }
  }

  /** False for a name that no package has. */
  #follow({ text: given, isPrefix }: Specifier, file: string): boolean {
    const text = given.startsWith('file:///') ? fileURLToPath(given) : given;
    if (isPrefix && /^(\.*|\/|#.*|file:.*)$/.test(text)) this.#computing.add(file);
    else if (!PATH.test(text)) return this.#takePackage(text, file);
    else if (isPrefix) this.#takeFolder(resolve(dirname(file), dirname(`${text}*`)));
    else {
      const path = resolve(dirname(file), text);
      this.#takeNamed(path, file);
      // Before jiti tries `../name.js` as `../name.ts`, it looks for `./name.js`.
      const isPlain = ['', ...SCRIPTS].some((ending) => statOf(path + ending));
      if (text.startsWith('../') && !isPlain) this.#takeNamed(resolve(file, text), file);
    }
    return true;
  }

  #takeAlias({ text, isPrefix }: Specifier, file: string): void {
    const folder = dirname(file);
    const tsconfig = this.#tsconfigs.get(folder) ?? tsconfigFor(folder);
    this.#tsconfigs.set(folder, tsconfig);
    for (const place of tsconfig.places) this.places.add(place);
    // Of a computed name, only the folder is known.
    const name = isPrefix ? dirname(`${text}*`) : text;
    const targets = isPrefix
      ? tsconfig.targetsOf(`${name}/_`).map(dirname)
      : tsconfig.targetsOf(name);
    for (const target of targets) {
      if (isPrefix) this.#takeFolder(target);
      else this.#takeNamed(target, file);
    }
    const found = targets.find((target) => filesNamedBy(target).some(statOf));
    if (found === undefined || (this.aliases[name] ??= found) === found) return;
    this.ambiguity = `"${name}" stands for both ${this.aliases[name]} and ${found}; import one of them by a relative path.`;
  }

  /** Every file that a path can stand for. */
  #takeNamed(path: string, importer: string): void {
    // A folder around the importer holds much else, and cannot be replaced while that is protected.
    if (!isWithin(path, importer)) this.#take(path);
    if (!this.#isNew('name', path)) return;
    for (const named of filesNamedBy(path)) if (named !== path) this.#take(named);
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
      else if (!/^(node_modules|\.git)$/.test(name) && !this.#isCutShort) this.#takeFolder(path);
    }
  }

  /** A package can be a link to a folder of the repository, and so can those that it depends on. */
  #takePackage(name: string, from: string): boolean {
    if (isBuiltin(name)) return true;
    const [packageName] = PACKAGE_NAME.exec(name) ?? [];
    const found = packageFolders(from)
      .flatMap((folder) => (packageName ? join(folder, packageName) : []))
      .find(statOf);
    if (found === undefined) return false;
    const real = realpathSync(found);
    if (!isInstalled(real) && this.#isNew('entry', `${real} ${name}`))
      this.#linked.push({ folder: real, name });
    if (!this.#isNew('package', found)) return true;
    const inside = join(real, 'package.json');
    if (!isInstalled(real)) this.places.add(found);
    for (const folder of packageFolders(inside))
      if (!isInstalled(dirname(folder))) this.places.add(folder);
    const manifest = manifestIn(real);
    for (const dependency of manifest ? dependenciesOf(manifest) : [])
      this.#takePackage(dependency, inside);
    return true;
  }

  /** Reads the files that an import of a linked package leads to. */
  #enter(folder: string, name: string): void {
    const subpath = name.replace(PACKAGE_NAME, '');
    const manifest = manifestIn(folder);
    const exported = manifest ? targetsOf(manifest, manifest.name + subpath) : [];
    for (const target of exported.length > 0 ? exported : [subpath])
      if (!DECLARATIONS.test(target))
        this.#takeNamed(join(folder, target), join(folder, 'package.json'));
    this.#readAll();
  }
}

/** Gives the host paths that decide what these modules run, as they are now. They need not exist. */
export function placesOfModules(modules: readonly string[]): () => readonly string[] {
  let kept = { places: [] as string[], until: -Infinity };
  return () => {
    if (performance.now() >= kept.until)
      kept = { places: [...new Imports(modules).places], until: performance.now() + KEPT_MS };
    return kept.places;
  };
}
