// Approvals and grants are bound to a tool's digest, so one that changes voids them.
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { textOf } from '../../src/facts.ts';
import { startShop } from '../mcp-server.ts';
import { expectKept, testPromises } from '../promises.ts';
import { compileInto, newUser, releases, run, today } from '../versions.ts';

async function digestsOn(version, shop) {
  const program = await compileInto(version.project, join(import.meta.dirname, 'digests-child.ts'));
  const { exitCode, stdout, stderr } = await run(newUser(version), process.execPath, [
    program,
    shop,
  ]);
  expect(exitCode, `On ${version.name}: ${stderr}`).toBe(0);
  return stdout.trim().split('\n');
}

describe.each(releases)('$name', (release) => {
  testPromises(release, 'digest', [{ name: 'tools' }], {
    async promised() {
      // A server's address is a part of its tools' digests.
      const shop = await startShop();
      const expected = textOf(await digestsOn(release, shop));
      for (const name of ['write_file', 'defaults', 'trusted__read_file', 'shop__refund'])
        expect(expected).toMatch(RegExp(`^${name}: \\w{64}$`, 'm'));
      return { shop, expected };
    },
    check: async ({ shop, expected }) => expectKept(expected, await digestsOn(today, shop)),
  });
});
