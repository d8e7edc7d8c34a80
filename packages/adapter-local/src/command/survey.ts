import { basename, dirname, join } from 'node:path';
import { PortFailure } from '@tollgate/ports';
import type { Capability, OperationContext } from '@tollgate/ports';
import { failure } from '../failures.ts';
import { isWithin, realPath, statIfPresent } from '../real-path.ts';
import { findLinks, findWithheld, hardLinked } from '../withheld/search.ts';
import { Withheld } from '../withheld/withheld.ts';
import type { Protections } from '../withheld/withheld.ts';
import { repositoriesOf } from './repositories.ts';
import type { Repository } from './repositories.ts';

/** Something that exists, and that a command must not see. */
export interface Secret {
  readonly path: string;
  readonly isFolder: boolean;
}

/** What a command's scopes and the workspace's protections come to now, as real host paths. */
export interface Survey {
  readonly readable: readonly string[];
  readonly writable: readonly string[];
  readonly readOnly: readonly string[];
  /** Paths that get no mount of their own, but whose folders must stay where they are. */
  readonly held?: readonly string[];
  /** Whether the command names git, which could bring another commit's files into a covered folder. */
  readonly namesGit?: boolean;
  readonly secrets: readonly Secret[];
  /** Git's settings that hold a credential. Git needs them, so it is shown the rest. */
  readonly gitSettings: readonly string[];
  readonly repositories: readonly Repository[];
  /** Protected places that the command could create, since there is nothing there to mount on. */
  readonly absent: readonly string[];
}

/** Whether a path is at or under any of `folders`. */
export const isUnder = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => isWithin(folder, path));

/** Scopes name resolved paths, so one that is missing or leads through a link covers nothing. */
function scopeOf(root: string, scope: readonly string[]): string[] {
  return scope
    .map((name) => join(root, name))
    .filter((path) => isWithin(root, path) && realPath(root, path) === path && statIfPresent(path));
}

function secretAt(path: string): Secret[] {
  const stats = statIfPresent(path);
  return stats ? [{ path, isFolder: stats.isDirectory() }] : [];
}

/** A link that loops leads to nothing, and must not keep every later command from running. */
function targetOf(path: string): string | undefined {
  try {
    return realPath(dirname(path), basename(path));
  } catch (error) {
    if (error instanceof PortFailure && error.code === 'link_loop') return undefined;
    throw error;
  }
}

/** Mounts know no patterns, so every folder that the command will see is searched. */
async function findSecrets(
  operation: OperationContext,
  protections: Protections,
  visible: readonly string[],
  hidden: readonly string[],
): Promise<Pick<Survey, 'secrets' | 'gitSettings' | 'repositories'>> {
  const isSeen = (folder: string): boolean =>
    !hidden.includes(folder) &&
    (isUnder(visible, folder) || visible.some((scope) => isWithin(folder, scope)));
  const { root } = protections;
  const search = { operation, root, isSeen };
  const withheld = new Withheld(protections);
  const found = await findWithheld(search, withheld);
  const links = await findLinks(search, hardLinked([...hidden, ...found.map(({ path }) => path)]));
  const gitSettings: string[] = [];
  const secrets = hidden.flatMap(secretAt);
  const unnamed = links.filter(({ path }) => !withheld.isLetThrough(path.toString(), false));
  for (const { path, reason } of [...found, ...unnamed]) {
    if (typeof path !== 'string') throw failure('sandbox_name_not_utf8');
    if (reason === 'git_credentials' && isUnder(visible, path)) gitSettings.push(path);
    const target = gitSettings.includes(path) ? undefined : targetOf(path);
    if (target && isWithin(root, target)) secrets.push(...secretAt(target));
  }
  return {
    secrets,
    gitSettings,
    repositories: repositoriesOf(
      root,
      secrets.map(({ path }) => path),
    ),
  };
}

/** Looks at the workspace as it is just before a command. */
export async function survey(
  operation: OperationContext,
  protections: Protections,
  capability: Capability,
): Promise<Survey> {
  const { root } = protections;
  const readable = scopeOf(root, capability.readPaths);
  const writable = scopeOf(root, capability.writePaths);
  const real = (path: string): string =>
    realPath(root, path, (link) => {
      if (isUnder(writable, link)) throw failure('sandbox_unenforceable');
    });
  const hidden = protections.hidden.map(real);
  const readOnly = protections.readOnly.map(real);
  const absent = [...hidden, ...readOnly].filter((path) => !statIfPresent(path));
  return {
    readable,
    writable,
    readOnly: readOnly.filter((path) => !absent.includes(path)),
    ...(await findSecrets(operation, protections, [...readable, ...writable], hidden)),
    absent: absent.filter((path) => isUnder(writable, path)),
  };
}
