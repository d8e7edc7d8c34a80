import { cpSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { scriptedModelServer } from '@tollgate/testing';
import { build } from 'esbuild';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { run } from './programs.ts';

const MODEL = 'model: { name: ollama/never-asked }';
const FILES = {
  'tollgate.yaml': `${MODEL}\npolicy: [{ tool: write_file, decision: allow }]`,
  'modules.yaml': `${MODEL}\nmodules: [./tools.ts]`,
  'tools.ts': `
    import { defineTool } from '@tollgate/runtime';
    const definition = { name: 'greet', description: 'Greet', input: { type: 'object' } };
    export default defineTool({ ...definition, effect: 'read', execute: (): string => 'Hello' });`,
  'postgres.yaml': `${MODEL}\njournal: { type: postgres, urlEnv: DATABASE_URL, signingKeyFile: key.pem }`,
};

const WORKING = {
  call: ['Refunded $5', 'waiting'],
  turn: ['Refunded.', true],
  backup: 3,
  image: 1,
  handler: [200, 200, 200, true],
  guard: 'Refunded $7',
  host: 'Hello',
  modules: 'Hello',
};

/** Bundles an application on the packages in `folder`, and runs it where few of them are installed. */
export function testBundles(folder) {
  const bundles = { esm: join(folder, 'bundle.mjs'), cjs: join(folder, 'bundle.cjs') };
  beforeAll(async () => {
    const application = join(folder, 'application.js');
    cpSync(join(import.meta.dirname, 'application.js'), application);
    for (const [format, outfile] of Object.entries(bundles)) {
      const options = { bundle: true, format, platform: 'node', outfile };
      const { warnings } = await build({ entryPoints: [application], ...options });
      expect(warnings).toEqual([]);
    }
  });

  async function deploy(bundle, installed, parts) {
    const place = mkdtempSync(`${folder}-deployed-`);
    cpSync(bundle, join(place, basename(bundle)));
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(place, name), text);
    for (const name of installed) {
      const link = join(place, 'node_modules', name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(join(folder, 'node_modules', name), link);
    }
    const refund = { calls: [{ name: 'refund', args: { amount: 5 } }] };
    const model = await scriptedModelServer([refund, 'Refunded.']);
    onTestFinished(() => model.close());
    const env = { BASE_URL: model.baseUrl, XDG_STATE_HOME: `${place}-state` };
    return JSON.parse(await run(place, process.execPath, [basename(bundle), ...parts], env));
  }

  test.for(['esm', 'cjs'])(
    'a bundle as %s needs only the packages that the manual names',
    async (format) => {
      const named = ['@photostructure/sqlite', 'sharp', 'jiti'];
      expect(await deploy(bundles[format], named, Object.keys(WORKING))).toEqual(WORKING);
    },
  );

  test('a bundle finds the driver where only direct dependencies are linked, as by pnpm', async () => {
    const { call, backup } = await deploy(bundles.esm, ['@tollgate/guard'], ['call', 'backup']);
    expect([call, backup]).toEqual([WORKING.call, 2]);
  });

  test('a bundle with nothing beside it starts, and says what to install for each need', async () => {
    expect(await deploy(bundles.esm, [], ['handler', 'call', 'image', 'postgres'])).toEqual({
      handler: WORKING.handler,
      call: expect.stringContaining('npm install @photostructure/sqlite'),
      image: expect.stringContaining('npm install sharp'),
      postgres: expect.stringContaining('npm install @tollgate/adapter-postgres'),
    });
  });
}
