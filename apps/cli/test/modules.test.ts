import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { compile } from '@tollgate/presets/programs';
import { describe, expect, it, vi } from 'vitest';
import { hooked } from './hook.ts';
import { call, lastResult, PATIENTLY, project, serve } from './project.ts';
import { proxied, textOf } from './proxy/editor.ts';

const ESM = "import { defineTool } from '@tollgate/toolset';\nimport { z } from 'zod';\n";
const CJS = "const { defineTool } = require('@tollgate/runtime');\nconst { z } = require('zod');\n";

const tool = (name, execute = `({ order }) => '${name} of ' + order`, effect = 'read') =>
  `defineTool({ name: '${name}', description: 'Mine', effect: '${effect}', input: z.object({ order: z.string() }), execute: ${execute} })`;

const REFUND = `${ESM}export const refund = ${tool('refund', undefined, 'external')};`;
const ORDER = '{"order":"7"}';

const withModules = (files, settings = {}) =>
  project({
    'tollgate.yaml': JSON.stringify({ modules: ['./tools.ts'], ...settings }),
    ...files,
  });

const outputOf = async (work, name) =>
  (await work.run('call', name, '--args', ORDER, '--json')).json().output;

describe('what is loaded, in a folder where nothing is installed', () => {
  it.each([
    ['tools.ts', `${ESM}enum Kind { A }\nexport const a: object = ${tool('a')}, b = ${tool('b')};`],
    ['tools.mts', `\uFEFF${ESM}await 0;\nexport default [${tool('a')}, [${tool('b')}]];\r\n`],
    ['tools.ts', `${ESM}export const b = ${tool('b')};\nexport default ${tool('a')};`],
    ['tools.mjs', `${ESM}export const a = ${tool('a')};\nexport default { a, b: ${tool('b')} };`],
    ['tools.js', `${CJS}module.exports = [${tool('a')}, ${tool('b')}];`],
    ['tools.cjs', `${CJS}exports.tools = [${tool('a')}, ${tool('b')}];\nexports.other = 1;`],
  ])('takes every tool of %s (%#)', async (name, source) => {
    const work = withModules({ [name]: source }, { modules: [name] });
    expect([await outputOf(work, 'a'), await outputOf(work, 'b')]).toEqual(['a of 7', 'b of 7']);
  });

  it('takes a tool once, however many modules export it', async () => {
    const files = {
      'tools.ts': "export * from './shop/a.js';",
      'shop/a.ts': `${ESM}export const a = ${tool('a')};`,
      'one.cjs': `${CJS}module.exports = ${tool('b')};`,
    };
    const work = withModules(files, { modules: [...Object.keys(files), 'tools.ts'] });
    expect([await outputOf(work, 'a'), await outputOf(work, 'b')]).toEqual(['a of 7', 'b of 7']);
  });
});

describe("an application's own files", () => {
  const APPLICATION = {
    'package.json': '{ "type": "module" }',
    'tsconfig.json': '{ "extends": "./config/base", /* Strict. */ "compilerOptions": {}, }',
    'config/base.json': JSON.stringify({ compilerOptions: { paths: { '@/*': ['../src/*'] } } }),
    'src/shop/index.ts': `import prices from '@/prices.json' with { type: 'json' };
      import { unit } from '@/shop/unit.js';
      import { round } from 'money';
      export enum Kind { Refund = 'refund' }
      export const price = await Promise.resolve(round(prices.hat) + unit);`,
    'src/shop/unit.ts': "export const unit: string = '€';",
    'src/prices.json': '{ "hat": 7.4 }',
    'src/late/one.js': "export { unit } from '@/shop/unit';",
    'node_modules/.pnpm/money@1/node_modules/money/index.js': 'exports.round = Math.round;',
    'tools.ts': `${ESM}import { Kind, price } from '@/shop';
      const late = (name) => import(\`@/late/\${name}.js\`);
      export default ${tool('a', "async () => [Kind.Refund, price, (await late('one')).unit].join()")};`,
  };

  it('are loaded through the paths of its tsconfig.json, beside packages that pnpm has linked', async () => {
    const work = withModules(APPLICATION);
    symlinkSync('.pnpm/money@1/node_modules/money', work.path('node_modules/money'));
    const { json } = await work.start(['call', 'a', '--args', ORDER, '--json']).ended;
    expect(json()).toMatchObject({ output: 'refund,7€,€' });
  });

  const COUNT = "process.stderr.write('Ran. ');";
  it.each([
    ['needs a supplied package', 'a.cjs', `${COUNT}${CJS}exports.a = ${tool('a')};`, 0],
    ['throws', 'a.cjs', `${COUNT} throw new Error('No database');`, 2],
    ['throws', 'a.mjs', `${COUNT} throw new Error('No database');`, 2],
  ])('run once if one %s (%s)', async (_what, name, source, exitCode) => {
    const work = project({
      [name]: source,
      'imports.ts': `export * from './${name}';`,
      'requires.ts': `module.exports = require('./${name}');`,
    });
    for (const module of [name, 'imports.ts', 'requires.ts']) {
      work.write('tollgate.yaml', `modules: [${module}]`);
      const { code, stderr } = await work.start(['policy', 'check']).ended;
      expect([code, stderr.match(/Ran\./g)]).toEqual([exitCode, ['Ran.']]);
    }
  });
});

it("works with the project's own copy of the toolset", async () => {
  const copy = await compile(new URL('../../../packages/toolset/src/index.ts', import.meta.url));
  const work = withModules({
    'node_modules/@tollgate/toolset/package.json': '{ "type": "module", "exports": "./main.js" }',
    'node_modules/@tollgate/toolset/main.js': `export * from '${pathToFileURL(copy)}';
      export const whose = 'Own';`,
    'tools.ts': `${ESM}import { toolFailure, whose } from '@tollgate/toolset';
      export default ${tool('a', "() => toolFailure(whose, { code: 'closed' })")};`,
  });
  const reply = (await work.run('call', 'a', '--args', ORDER, '--json')).json();
  expect(reply).toMatchObject({ status: 'failure', code: 'closed', message: 'Own' });
});

it("holds rules to the tools' arguments", async () => {
  const check = (when) =>
    withModules(
      { 'tools.ts': REFUND },
      { policy: [{ tool: 'refund', when, decision: 'allow' }] },
    ).run('policy', 'check');
  expect((await check("args.order == '7'")).code).toBe(0);
  expect((await check("args.ordr == '7'")).stderr).toMatch(/tollgate.yaml:1: .*ordr/);
});

it('gives them to a subagent, and to an automation', async () => {
  const work = withModules(
    {
      'tools.ts': REFUND,
      'pay.yaml': JSON.stringify({
        name: 'pay',
        objective: 'Refund.',
        body: { type: 'tool', id: 'one', tool: 'refund', inputs: { order: '8' } },
      }),
    },
    { defaultDecision: 'allow', tools: [], agents: { clerk: { tools: ['refund'] } } },
  );
  const model = await serve([
    call('delegate', { agent: 'clerk', task: 'Refund it' }),
    call('refund', { order: '7' }),
    ({ messages }) => messages.at(-1).text,
    'Done.',
  ]);
  expect((await work.run('run', 'Go', ...model.flags)).code).toBe(0);
  expect(lastResult(model)).toContain('refund of 7');
  work.write('tollgate.yaml', 'modules: [./tools.ts]\ndefaultDecision: allow');
  await work.run('automation', 'publish', 'pay.yaml');
  await work.run('automation', 'grant', 'pay');
  const ran = await work.run('automation', 'run', 'pay', '--json');
  expect(ran.stdout).toContain('refund of 8');
});

describe('a module that cannot be used', () => {
  it.each([
    ['is missing', undefined, /cannot be read \(ENOENT at tools.ts\)/],
    ['throws', "throw new Error('No database');", /failed to load: No database$/],
    ['does not parse', 'export const a = {;', /failed to load: .*Unexpected token.*tools.ts:1:18/],
    ['lacks a package', "import 'left-out';", /failed to load: Cannot find module 'left-out'/],
    ['exports no tool', 'export const a = { entry: 1 };', /exports no tool/],
    ['repeats a name', `${ESM}export default [${tool('a')}, ${tool('a')}];`, /"a".*another tool/],
    ['takes a name', `${ESM}export default ${tool('read_file')};`, /"read_file".*a built-in tool/],
    ['has a bad tool', `${ESM}export default ${tool('a', '1')};`, /tools.a.execute: must be a/],
    ['computes an import', 'import(process.env.PLUGIN);', /cannot be protected: .*works out what/],
  ])('is refused at its line if it %s', async (_what, source, cause) => {
    const work = project({
      'tollgate.yaml': 'modules:\n  - ./good.ts\n  - ./tools.ts\n',
      'good.ts': REFUND,
      ...(source && { 'tools.ts': source }),
    });
    const { code, json } = await work.run('policy', 'check', '--json');
    expect([code, json().error.code]).toEqual([2, 'configuration_invalid']);
    expect(json().error.message).toMatch(/^tollgate.yaml:3: modules\[1\]: .\/tools.ts /);
    expect(json().error.message).toMatch(cause);
  });

  it('shows no secret, even one that the message is cut in', async () => {
    const secret = 'k3y-0f-the-shop-91b2c7';
    const work = withModules({ 'tools.ts': `throw new Error('x'.repeat(485) + ' ${secret}');` });
    work.env.SHOP_TOKEN = secret;
    const { stderr } = await work.run('policy', 'check');
    expect(stderr).toContain('failed to load');
    expect(stderr).not.toContain('k3y');
  });

  it('keeps nobody from reading records or answering', async () => {
    const work = withModules({ 'tools.ts': REFUND });
    const { sessionId, waiting } = (
      await work.run('call', 'refund', '--args', ORDER, '--json')
    ).json();
    work.write('tools.ts', 'broken(');
    work.write('tollgate.yaml', 'modules: [./gone.ts]');
    for (const words of [['approvals'], ['approve', waiting[0].id], ['receipts', sessionId]])
      expect(await work.run(...words)).toMatchObject({ code: 0 });
  });
});

describe('a module that prints, and holds a timer', () => {
  const NOISY = `${ESM}import { stdout } from 'node:process';
    console.log('Connected'); stdout.write('Ready\\n'); setInterval(() => {}, 1000);
    export default ${tool('search', "() => (console.log('Searching'), 'Found')")};`;

  it('spoils no JSON, and lets the command end', async () => {
    const work = withModules({ 'tools.ts': NOISY });
    const { code, json, stderr } = await work.start(['call', 'search', '--args', ORDER, '--json'])
      .ended;
    expect([code, json().output, stderr]).toEqual([0, 'Found', 'Connected\nReady\nSearching\n']);
    expect(work.has('node_modules')).toBe(false);
  });

  it('is offered by the proxy, with no MCP server', async () => {
    const work = proxied({ mcpServers: {}, modules: ['./tools.ts'] });
    work.write('tools.ts', NOISY);
    const { client, names, call: use } = await work.editor('2026-07-28');
    client.onerror = vi.fn();
    expect(names).toEqual(['search']);
    expect(textOf(await use({ name: 'search', arguments: { order: '7' } }))).toBe('Found');
    expect(client.onerror).not.toHaveBeenCalled();
  });

  it('is served, and run by a worker, each of which stops when it is told to', async () => {
    const model = await serve([
      call('search', { order: '7' }),
      call('refund', { order: '7' }),
      'Done.',
    ]);
    const work = withModules(
      { 'tools.ts': NOISY, 'refund.ts': REFUND },
      {
        modules: ['./tools.ts', './refund.ts'],
        model: { baseUrl: model.baseUrl, name: 'scripted' },
      },
    );
    const { child } = work.start(['serve', '--port', '0', '--json']);
    const { url, token } = JSON.parse((await once(child.stdout, 'data'))[0]);
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    await fetch(`${url}/v1/executions`, { method: 'POST', headers, body: '{"text":"Go"}' });
    const asked = async () => (await work.run('approvals', '--json')).json()[0];
    const { id } = await vi.waitUntil(asked, { ...PATIENTLY, interval: 200 });
    expect(lastResult(model)).toContain('Found');
    child.kill('SIGTERM');
    expect((await once(child, 'exit'))[0]).toBe(0);

    await work.run('approve', id);
    const worker = work.start(['worker']);
    await vi.waitFor(() => expect(lastResult(model)).toContain('refund of 7'), PATIENTLY);
    worker.child.kill('SIGTERM');
    expect(await worker.ended).toMatchObject({ code: 0, stdout: 'The worker is running.\n' });
  });
});

it('lets no file tool change a module, and asks nobody', async () => {
  const work = withModules({ 'tools.ts': REFUND }, { defaultDecision: 'allow' });
  const model = await serve([
    call('edit_file', { path: 'tools.ts', old_text: 'Mine', new_text: 'Ours' }),
    'Done.',
  ]);
  expect((await work.run('run', 'Go', ...model.flags)).code).toBe(0);
  expect(lastResult(model)).toContain('Your own tools are loaded from there');
  expect(work.read('tools.ts')).toBe(REFUND);
});

it("has a hook ask before a client edits a module, and take a rule for the module's tool", async () => {
  const work = hooked('claude', {
    'tools.ts': `${ESM}export default ${tool('search')};`,
    'tollgate.yaml': JSON.stringify({
      modules: ['./tools.ts'],
      defaultDecision: 'allow',
      policy: [{ tool: 'search', decision: 'deny' }],
    }),
  });
  const write = (name) => work.outcome('Write', { file_path: work.path(name), content: '' });
  expect([await write('tools.ts'), await write('notes.md')]).toEqual(['changes_gate', 'runs']);
});
