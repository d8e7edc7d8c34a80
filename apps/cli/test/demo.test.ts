import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { FROM_SOURCE, project } from './project.ts';

it('tells the refund story with a real kill, and needs no key or terminal', async () => {
  const work = project();
  const { code, stdout, stderr } = await work.start(['demo'], FROM_SOURCE).ended;
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(
    /scripted[^]*needs approval[^]*SIGKILL[^]*outcome unknown[^]*settled by[^]*verified/,
  );
  expect(stdout.match(/(?<=ledger: )\d+/g)).toEqual(['0', '1', '1', '1']);
  expect(existsSync(work.dataDir)).toBe(false);
});
