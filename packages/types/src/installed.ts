import { TollgateError } from './error.ts';

/** A package that no bundle can hold, such as a native addon, and so is read from `node_modules`. */
export interface Installed {
  readonly name: string;
  /** The `import.meta.url` of the module that needs it, which a CommonJS bundle lacks. */
  readonly from: string | undefined;
  /**
   * The packages through which an application may depend on it, outermost first. A bundle lies in
   * the application, and pnpm shows that only its direct dependencies.
   */
  readonly through?: readonly string[];
}

/** An import of `node:module` would have bundlers follow what is required, or refuse to build. */
const requireFrom = (place: string): NodeJS.Require =>
  process.getBuiltinModule('module').createRequire(place);

function resolve(name: string, place: string): string | undefined {
  try {
    return requireFrom(place).resolve(name);
  } catch {
    return undefined;
  }
}

/** The path of the package's main file. */
export function installedPath({ name, from = __filename, through = [] }: Installed): string {
  const innermost = (start: string): string =>
    through.reduce((place, owner) => resolve(owner, place) ?? place, start);
  // For `from`, webpack writes where the module was at the build. The program may have moved since.
  for (const start of [from, ...process.argv.slice(1, 2)]) {
    const path = resolve(name, start) ?? resolve(name, innermost(start));
    if (path !== undefined) return path;
  }
  throw new TollgateError(
    'package_missing',
    `The package ${name} is not installed where ${from} can find it, and a bundle cannot hold it. ` +
      `Run \`npm install ${name}\`, at the version in your lockfile, in that file's folder or above it.`,
  );
}

/** What the package exports. */
export function loadInstalled(installed: Installed): unknown {
  const path = installedPath(installed);
  return requireFrom(path)(path);
}
