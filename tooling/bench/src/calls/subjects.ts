import { createHash, generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createAutomations } from '@tollgate/automations';
import type { Journal } from '@tollgate/ports';
import { createRuntime } from '@tollgate/runtime';
import type { CallRequest } from '@tollgate/runtime';
import type { SessionId } from '@tollgate/types';
import { instantModel, pay } from '../workload.ts';

/** Does its work once more. */
export type Subject = () => Promise<void>;

/** What each kind of call adds to its request. */
export const CALLS = {
  'A new session each time': () => ({}),
  'One long session': () => ({ sessionId: 'long' }),
  'With a key': () => ({ idempotencyKey: randomUUID() }),
} satisfies Record<string, () => Partial<CallRequest>>;

const newPathIn = (scratch: string): string =>
  join(mkdtempSync(join(scratch, 'db-')), 'journal.db');

export const newJournalIn = (scratch: string): Journal => sqliteJournal(newPathIn(scratch));

/** Allowed calls of an `external` tool, each with other arguments. */
export function directCalls(journal: Journal, terms: () => Partial<CallRequest>): Subject {
  const runtime = createRuntime({
    journal,
    tools: [pay],
    policy: [{ tool: 'pay', decision: 'allow' }],
  });
  let invoice = 0;
  return async () => {
    const args = { invoice: String(++invoice), amount: 20 };
    const { status, joined } = await runtime.call({ tool: 'pay', args, ...terms() });
    if (status !== 'success' || joined) throw new Error('A call did not act.');
  };
}

/** The texts that one real call stores, commit by commit. */
export async function commitsOfACall(scratch: string): Promise<string[][]> {
  const journal = newJournalIn(scratch);
  await directCalls(journal, () => ({ sessionId: 'sample' }))();
  const { records } = await journal.read('sample' as SessionId);
  await journal.close();
  const commits: string[][] = [[]];
  for (const { body, seal } of records) {
    commits.at(-1)?.push(body);
    if (seal) commits.push([]);
  }
  return commits.slice(0, -1);
}

/**
 * The least that stores those texts provably: the same driver and durability, one table, a hash for
 * each text and a signature for each commit. It has no claim, no read and no JSON, and never yields.
 */
export function bareCommits(scratch: string, commits: readonly string[][]): Subject {
  const database = new DatabaseSync(newPathIn(scratch));
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    CREATE TABLE events (session_id, sequence, body, hash, signature, PRIMARY KEY (session_id, sequence))`);
  const begin = database.prepare('BEGIN IMMEDIATE');
  const insert = database.prepare('INSERT INTO events VALUES (?, ?, ?, ?, ?)');
  const commit = database.prepare('COMMIT');
  const { privateKey } = generateKeyPairSync('ed25519');
  return async () => {
    // The driver closes a connection that nothing refers to, whatever statements it has.
    if (!database.isOpen) throw new Error('The database is closed.');
    const sessionId = randomUUID();
    let [sequence, hash] = [0, ''];
    for (const bodies of commits) {
      begin.run();
      for (const [index, body] of bodies.entries()) {
        hash = createHash('sha256').update(`${hash}\n${body}`).digest('hex');
        const isHead = index === bodies.length - 1;
        const seal = isHead
          ? sign(null, Buffer.from(hash), privateKey).toString('base64url')
          : null;
        insert.run(sessionId, ++sequence, body, hash, seal);
      }
      commit.run();
    }
  };
}

/** Runs of an automation that is a sequence of so many tool steps. */
export async function automationRuns(journal: Journal, steps: number): Promise<Subject> {
  const automations = createAutomations({ journal, tools: [pay], model: instantModel(() => '') });
  const nodes = Array.from({ length: steps }, (_, index) => ({
    type: 'tool' as const,
    id: `pay${index}`,
    tool: 'pay',
    inputs: { invoice: String(index), amount: 20 },
  }));
  const by = { by: 'bench' };
  await automations.publish(
    { name: 'pay', objective: 'Pay', body: { type: 'sequence', nodes } },
    by,
  );
  await automations.grant('pay', by);
  return async () => {
    const { status } = await automations.run('pay', by);
    if (status !== 'completed') throw new Error('A run did not complete.');
  };
}
