import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { configurationOf } from '../src/configuration/load.ts';
import { startServers } from '../src/mcp.ts';

it('only pinned servers need a data folder that can be written', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'tollgate-pins-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const file = join(cwd, 'tollgate.yaml');
  const options = { cwd, env: { TOLLGATE_DATA_DIR: join(file, 'data') } };
  async function start(pin) {
    const shop = { command: './missing', optional: true, pin };
    writeFileSync(file, JSON.stringify({ mcpServers: { shop } }));
    return startServers(await configurationOf(options), options, { willRun: true });
  }
  await expect(start(true)).rejects.toThrow('ENOTDIR');
  expect([...(await start(false)).tools.keys()]).toEqual(['shop']);
});
