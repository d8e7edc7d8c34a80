import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { execute, SECRETS, testGateway } from '../harness.ts';

const WHOLE = { readPaths: ['.'], writePaths: ['.'], hosts: ['*'] };

async function sandboxed(token, path = 'shop') {
  const gateway = await testGateway({
    change({ workspaces, callers }) {
      workspaces.shop = { path };
      callers.viewer.workspaces.shop = ['read', 'execute'];
    },
  });
  writeFileSync(gateway.file('note'), 'noted');
  const { workspace, operation } = await execute(gateway.factory(), { token });
  const run = (script, capability = WHOLE) =>
    workspace.execute(
      operation(),
      { command: 'sh', args: ['-c', script], maxOutputBytes: 9999 },
      capability,
    );
  return { ...gateway, run };
}

test('a command runs in the sandbox, held to the paths of its call', async () => {
  const { run, file } = await sandboxed(SECRETS.LEAD_TOKEN);
  const result = await run('cat note && touch made');
  expect(result).toMatchObject({
    exitCode: 0,
    output: 'noted',
    sandbox: 'bubblewrap',
    network: false,
  });
  await run('touch denied', { ...WHOLE, writePaths: [] });
  expect([existsSync(file('made')), existsSync(file('denied'))]).toEqual([true, false]);
});

test('a command cannot write for a caller who may not, whatever the client asks', async () => {
  const { run, file } = await sandboxed(SECRETS.VIEWER_TOKEN);
  expect((await run('cat note; touch made')).output).toMatch(/^noted.*Read-only/s);
  expect(existsSync(file('made'))).toBe(false);
});

test("a command cannot read the gateway's files, even inside its workspace", async () => {
  const { run } = await sandboxed(SECRETS.LEAD_TOKEN, '.');
  const { output } = await run('cat shop/note gateway.yaml gateway-data/gateway.db');
  expect(output).toContain('noted');
  expect(output).not.toMatch(/tokenEnv|SQLite/);
});
