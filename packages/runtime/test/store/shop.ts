import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { z } from 'zod';

export const newFolder = () => fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-store-')));

/** A runtime on a SQLite journal. A refund of over 100 asks a person, and `paid` lists those that ran. */
export function openShop(path, options = {}) {
  const paid = [];
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ order: z.string(), amount: z.number() }),
    effect: 'external',
    execute({ order }) {
      paid.push(order);
      return { refunded: order };
    },
  });
  const policy = [{ when: 'args.amount > 100', decision: 'ask' }, { decision: 'allow' }];
  const journal = sqliteJournal(path);
  const runtime = createRuntime({ journal, tools: [refund], policy, ...options });
  const call = (order, more = {}, amount = 5) =>
    runtime.call({ tool: 'refund', args: { order, amount }, ...more });
  return { runtime, journal, paid, call };
}

/** The files under a folder that hold a text, in any case. Reading them drops this process's locks. */
export const filesWith = (folder, text) =>
  fs.readdirSync(folder, { recursive: true }).filter((name) => {
    const path = join(folder, name);
    if (!fs.statSync(path).isFile()) return false;
    return fs.readFileSync(path, 'latin1').toLowerCase().includes(text.toLowerCase());
  });
