import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { newUser, today } from '../versions.ts';

/** A tour is a user's script. It is kept as text until it runs, so an upgrade step can edit it. */
export const readTour = (name) => readFileSync(join(import.meta.dirname, name), 'utf8');

export function loadTour(text) {
  const { cwd } = newUser(today, { files: { 'tour.mjs': text } });
  return createRequire(import.meta.url)(join(cwd, 'tour.mjs')).default;
}
