import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../../..');

interface Manifest {
  readonly name: string;
  readonly private?: boolean;
  readonly publishConfig?: { readonly exports?: Record<string, string | { types: string }> };
}

/** A package that is published. */
export interface Published {
  readonly name: string;
  /** Its name without the scope. */
  readonly shortName: string;
  readonly folder: string;
  /** The declaration file of each entry point, by its subpath. */
  readonly declarations: readonly (readonly [subpath: string, file: string])[];
}

/** Every package that a checkout publishes. */
export function publishedPackages(root = ROOT): Published[] {
  const folders = ['apps', 'packages'].flatMap((group) =>
    readdirSync(join(root, group)).map((name) => join(root, group, name)),
  );
  return folders.flatMap((folder) => {
    const file = join(folder, 'package.json');
    if (!existsSync(file)) return [];
    const manifest = JSON.parse(readFileSync(file, 'utf8')) as Manifest;
    if (manifest.private) return [];
    const declarations = Object.entries(manifest.publishConfig?.exports ?? {}).flatMap(
      ([subpath, target]) =>
        typeof target === 'string' ? [] : [[subpath, join(folder, target.types)] as const],
    );
    const { name } = manifest;
    return { name, shortName: name.replace('@tollgate/', ''), folder, declarations };
  });
}

/** Packs a built package as it would be published, and gives the tarball's path. */
export function pack({ folder, shortName }: Published, destination: string): string {
  const tarball = join(destination, `${shortName}.tgz`);
  execFileSync('pnpm', ['pack', '--out', tarball], { cwd: folder });
  return tarball;
}
