// Turns a client's paths into the resources of a footprint.
import { homedir } from 'node:os';
import { relative, resolve, sep } from 'node:path';
import { isWithin } from '@tollgate/adapter-local/internal/path-judge';
import type { JudgedPath, PathJudge } from '@tollgate/adapter-local/internal/path-judge';
import type { Client } from './clients.ts';

/** The scheme of a path that is not in the workspace. */
export const OUTSIDE = 'outside:';

/** A client's folder holds its hooks, and also skills and agents that can bring their own. */
const CLIENT_SETTINGS = /(^|\/)\.(claude|codex|gemini)(\/(?!worktrees\/)|$)/i;

/** Where a call is made. */
export interface Place {
  readonly client: Client;
  readonly judge: PathJudge;
  readonly cwd: string;
  /** Real paths outside the workspace that need no asking. */
  readonly openFolders: readonly string[];
}

/** Throws for a path that is withheld, which rejects its call. */
export function resourceOf({ hostPath, path, refusal }: JudgedPath): string {
  if (refusal !== undefined) throw new Error(`${path ?? hostPath}: ${refusal}`);
  return path === undefined ? OUTSIDE + hostPath : `file:${path}`;
}

/** Each place that a file tool's path may lead to. Clients differ on `~`, and on `..` after a link. */
export function placesOf({ client, judge, cwd }: Place, path: string): JudgedPath[] {
  const readings = [path, ...(client.readings?.(path, cwd) ?? [])].flatMap((one) => [
    one,
    resolve(cwd, one.trim().replace(/^~(?=\/|$)/, homedir())),
  ]);
  return [...new Set(readings)].map((reading) => judge.judge(cwd, reading));
}

export const isOpen = ({ openFolders }: Place, hostPath: string): boolean =>
  openFolders.some((folder) => isWithin(folder, hostPath));

/** Whether a real path is among a client's settings. The folders that lead to the agent's own are not. */
export function isClientSettings({ judge, openFolders }: Place, hostPath: string): boolean {
  const base = [judge.root, ...openFolders]
    .filter((folder) => isWithin(folder, hostPath))
    .sort((left, right) => right.length - left.length)[0];
  return CLIENT_SETTINGS.test(relative(base ?? sep, hostPath));
}

/** Whether to change what is at a real path could switch the hook off, or run code unasked. */
export const isGuarded = (place: Place, hostPath: string): boolean =>
  isClientSettings(place, hostPath) || place.judge.runsUnsandboxed(hostPath);
