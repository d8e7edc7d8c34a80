import * as fs from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { openJournal } from '@tollgate/host/internal';
import { createRuntime, defineTool, toolFailure } from '@tollgate/runtime';
import { z } from 'zod';

const echo = (name) =>
  defineTool({
    name,
    description: 'Gives back its text.',
    effect: 'write',
    input: z.object({ text: z.string() }),
    execute: ({ text }) => (text === 'fail' ? toolFailure('It failed.') : text),
  });

/** A program on a data folder, with the allowed tool `refund`, and `deploy`, which asks. */
export async function withProgram(dataDir, use, options = {}) {
  const journal = await openJournal(dataDir);
  const runtime = createRuntime({
    journal,
    tools: [echo('refund'), echo('deploy')],
    policy: [{ tool: 'refund', decision: 'allow' }],
    ...options,
  });
  const call = (sessionId, text, { tool = 'refund', ...rest } = {}) =>
    runtime.call({ sessionId, tool, args: { text }, ...rest });
  return use({ runtime, journal, call }).finally(() => runtime.close());
}

/** The files under a folder that have a text in their name or their bytes. */
export const filesWith = (folder, text) =>
  fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const path = join(folder, name);
    return (
      name.includes(text) || (fs.statSync(path).isFile() && fs.readFileSync(path).includes(text))
    );
  });

/** Changes a journal's file behind its back. */
export function tamper(dataDir, sql) {
  const database = new DatabaseSync(join(dataDir, 'journal.db'));
  database.exec(sql);
  database.close();
}
