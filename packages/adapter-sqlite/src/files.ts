import * as fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { ensurePrivateFolder } from './private-folder.ts';

const SUFFIXES = ['', '-wal', '-shm', '-journal', '.key', '.key.new'];

export function syncFolder(path: string): void {
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Has git ignore a journal's files. It makes their folder if need be, and gives the first that it made. */
export function keepOutOfGit(path: string): string | undefined {
  const names = SUFFIXES.map((suffix) => basename(path) + suffix);
  return ensurePrivateFolder(dirname(path), names);
}

/**
 * Creates an empty file for its owner alone, with its folders, unless it exists. An existing one
 * is not even opened: closing it would drop the locks that this process's connections hold on it.
 */
export function ensurePrivateFile(path: string): void {
  if (fs.existsSync(path)) return;
  const firstCreated = keepOutOfGit(path);
  fs.closeSync(fs.openSync(path, 'a', 0o600));
  if (firstCreated === undefined) return;
  for (let folder = dirname(path); folder.length >= firstCreated.length; folder = dirname(folder)) {
    syncFolder(dirname(folder));
  }
}

/** A command that is run under sudo must not lock the service's own user out of a file. */
export function giveTo(path: string, owner: fs.Stats): void {
  if (process.geteuid?.() === 0 && owner.uid !== 0) fs.chownSync(path, owner.uid, owner.gid);
}

/** Replaces a private file atomically and durably. The caller keeps other writers away. */
export function replacePrivateFile(path: string, text: string, owner: fs.Stats): void {
  const draft = `${path}.new`;
  fs.rmSync(draft, { force: true });
  try {
    fs.writeFileSync(draft, text, { flag: 'wx', mode: 0o600, flush: true });
    giveTo(draft, owner);
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  syncFolder(dirname(path));
}
