import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { TollgateError } from '@tollgate/types';
import { z } from 'zod';

const Launch = z.object({
  v: z.literal(1),
  /** Null if there was no file: one that turns up elsewhere must not change the session's policy. */
  config: z.string().nullable(),
  workspace: z.string(),
  /** The workspace on a gateway that tools work in instead. */
  remote: z.string().optional(),
  baseUrl: z.string().optional(),
  model: z.string().optional(),
  allow: z.array(z.string()).readonly(),
});

/**
 * The options that a session last ran with. Without them a resume from another folder would carry
 * out an approved write in the wrong workspace, or void the approval with another policy.
 */
export type Launch = z.infer<typeof Launch>;

/** An id may hold any visible character, so it cannot be a file's name. */
const fileOf = (dataDir: string, sessionId: string): string =>
  join(dataDir, 'sessions', `${createHash('sha256').update(sessionId).digest('hex')}.json`);

export function recallLaunch(dataDir: string, sessionId: string): Launch | undefined {
  const file = fileOf(dataDir, sessionId);
  if (!fs.existsSync(file)) return undefined;
  try {
    return Launch.parse(JSON.parse(fs.readFileSync(file, 'utf8')));
  } catch (cause) {
    const message = `The session's options in ${file} cannot be read; delete that file, and give them as flags.`;
    throw new TollgateError('configuration_invalid', message, { cause });
  }
}

export function rememberLaunch(dataDir: string, sessionId: string, launch: Launch): void {
  const file = fileOf(dataDir, sessionId);
  const draft = `${file}.${process.pid}`;
  fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    fs.writeFileSync(draft, JSON.stringify(launch), { mode: 0o600, flush: true });
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
