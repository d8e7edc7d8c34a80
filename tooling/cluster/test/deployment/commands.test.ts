import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { url } from '../journals.ts';
import { deploy } from './deployment.ts';

test('commands on different machines share the sessions of a Postgres journal', async () => {
  const { start, config, folder, ledger } = await deploy({ postgres: url });
  async function run(args, exitCode = 0, cwd = '.') {
    const program = start(args, cwd);
    expect(await program.ended, program.output).toBe(exitCode);
    expect(existsSync(join(folder, program.id, 'journal.db'))).toBe(false);
    return program.output;
  }

  const asked = await run(['run', '7 500', '--session', 'seven'], 3);
  const [approval, ...flags] = /tollgate approve (.+)/.exec(asked)[1].split(' ');
  expect(flags).toEqual(['--config', config]);
  await run(['approve', approval, ...flags], 0, 'elsewhere');
  expect(await run(['resume', 'seven'])).toContain('Paid 7.');
  expect(ledger.invoices).toEqual(['7/1']);

  const printed = await Promise.all(
    [['sessions'], ['verify', 'seven'], ['keys'], ['policy', 'replay', 'seven']].map((args) =>
      run(args),
    ),
  );
  expect(printed.join('')).toMatch(/seven.*Verified.*BEGIN PUBLIC KEY/s);

  const cap = '{ name: cap, tool: ledger__pay, limit: { max: 9 }, decision: deny }';
  writeFileSync(config, readFileSync(config, 'utf8').replace('policy:', `policy:\n  - ${cap}`));
  await run(['policy', 'correct', 'cap', '--total', '4', '--reason', 'Paid by hand']);
  expect(await run(['policy', 'limits'])).toContain('"cap": 4 of 9 in all');
});
