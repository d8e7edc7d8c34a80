import { readFileSync } from 'node:fs';
import { PortFailure, TollgateError } from '@tollgate/runtime';
import { expect, it } from 'vitest';
import { service, unreadableJournal } from './service.ts';

async function statusOf() {
  let thrown;
  const journal = unreadableJournal(() => thrown);
  const { lead } = await service([], { runtime: { journal }, works: false });
  return async (error) => ((thrown = error), (await lead.send('/readyz')).status);
}

it('gives each code the status that the manual does', async () => {
  const manual = readFileSync(new URL('../../../docs/server.md', import.meta.url), 'utf8');
  const stated = [...manual.matchAll(/^\| ([45]\d\d) +\|(.*)$/gm)].flatMap(([, status, codes]) =>
    [...codes.matchAll(/`(\w+)`/g)].map(([, code]) => [code, Number(status)]),
  );
  expect(stated.length).toBeGreaterThan(20);
  const status = await statusOf();
  for (const [code, expected] of stated)
    expect(await status(new TollgateError(code, 'No.')), code).toBe(expected);
});

it('does not blame a request for what is wrong with the journal', async () => {
  const status = await statusOf();
  for (const [kind, code] of [
    ['not_found', 'journal_not_found'],
    ['not_found', 'signing_key_missing'],
    ['forbidden', 'journal_access_denied'],
    ['invalid', 'signing_key_invalid'],
    ['invalid', 'signing_key_mismatch'],
  ]) {
    const failure = new PortFailure({ kind, code, message: 'No.', commit: 'not_committed' });
    expect(await status(failure), code).toBe(500);
  }
});
