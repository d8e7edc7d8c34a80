import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { startGateway } from '@tollgate/gateway';
import { compile } from '@tollgate/presets/programs';
import { scriptedModelServer } from '@tollgate/testing';
import { slug } from 'github-slugger';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { namesNotShown, publicNames } from '../src/exports.ts';
import { linkPackages, readManual, typeChecker } from '../src/manual.ts';
import { publishedPackages, ROOT } from '../src/packages.ts';

/** These need a database, a download or a file of the reader's, or serve until stopped. */
const NOT_RUN = /^packages\/(adapter-(mcp|postgres|temporal)|server)\//;

/** What is printed by a mounted server, and by each package that users take alone. */
const PRINTS = {
  'docs/mounting.md': /^200$/m,
  'packages/adapter-infra/README.md': /^Scripted\.$/m,
  'packages/media/README.md': /^1 1$/m,
  'packages/toolset/README.md': /Refunded \$250.*^ask$/ms,
};

const TOKENS = {
  DESK_TOKEN: 'desk-token-0123456789abcdef',
  PRICING_TOKEN: 'pricing-token-0123456789abcdef',
};

const read = (path) => fs.readFileSync(join(ROOT, path), 'utf8');
const manual = readManual(ROOT);
const pages = manual.map(({ path }) => path);
const blocks = manual
  .flatMap(({ blocks }) => blocks)
  .filter(({ language }) => language === 'ts')
  .map((block) => ({ ...block, name: `${slug(block.page)}-${block.line}.mts` }));
const programs = blocks.filter(({ example }) => !example);

const project = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-manual-')));
afterAll(() => fs.rmSync(project, { recursive: true }));
linkPackages(project, ROOT);

test.each(blocks.filter(({ example }) => example))('$page quotes $example', ({ example, code }) => {
  const unindented = (text) => text.replace(/^ +/gm, '');
  expect(unindented(read(example))).toContain(unindented(code));
});

test('every program in the manual passes the type checker', () => {
  const files = programs.map(({ name }) => join(project, name));
  for (const { name, code } of programs) fs.writeFileSync(join(project, name), code);
  expect(files.length).toBeGreaterThan(publishedPackages().length);
  expect(typeChecker()(files)).toEqual([]);
});

/** Writes the gateway's file that the manual supposes. */
function writeGatewayFile(cwd, { baseUrl }) {
  const rights = { models: ['fast'], workspaces: { shop: ['read'] } };
  const settings = {
    listen: { port: 0 },
    workloads: { desk: { tokenEnv: 'DESK_TOKEN' } },
    callers: { pricing: { tokenEnv: 'PRICING_TOKEN', ...rights } },
    models: { fast: { baseUrl } },
    workspaces: { shop: { path: '.' } },
  };
  fs.writeFileSync(join(cwd, 'gateway.yaml'), JSON.stringify(settings));
}

const run = programs.filter(({ page }) => !NOT_RUN.test(page));

test.each(run)('$name runs, on a scripted model', async ({ page, name, code }) => {
  const model = await scriptedModelServer(() => 'Scripted.');
  onTestFinished(() => model.close());
  const cwd = fs.mkdtempSync(join(project, 'run-'));
  fs.writeFileSync(join(cwd, 'tollgate.yaml'), `model: { baseUrl: "${model.baseUrl}", name: m }`);
  writeGatewayFile(cwd, model);
  let local = code.replaceAll('http://127.0.0.1:11434/v1', model.baseUrl);
  if (code.includes('http://127.0.0.1:8790')) {
    const gateway = await startGateway({ cwd, env: TOKENS });
    onTestFinished(() => gateway.close());
    local = local.replaceAll('http://127.0.0.1:8790', gateway.url);
  }
  fs.writeFileSync(join(cwd, name), local);
  const args = [await compile(join(cwd, name))];
  const env = { ...TOKENS, XDG_STATE_HOME: `${cwd}-state`, HOME: `${cwd}-home` };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env });
  expect(stdout).not.toMatch(/^undefined$/m);
  if (page in PRINTS) expect(stdout).toMatch(PRINTS[page]);
});

test('each package that users take alone has an example that is run', () => {
  expect(run.map(({ page }) => page)).toEqual(expect.arrayContaining(Object.keys(PRINTS)));
});

test.each(publishedPackages())('$name exports only what the manual shows', (published) => {
  expect(namesNotShown(published, manual)).toEqual([]);
});

test("a name is not shown by prose, by a longer name or by another package's README", () => {
  const runtime = publishedPackages().find(({ shortName }) => shortName === 'runtime');
  const missing = namesNotShown(runtime, [
    { path: 'docs/a.md', text: '`a` Runtime `createRuntime()`\n```ts\nagentLoop\n```' },
    { path: 'packages/runtime/README.md', text: '`memoryJournal`' },
    { path: 'packages/toolset/README.md', text: '`defineTool`' },
  ]);
  expect(missing).toEqual(expect.arrayContaining(['Runtime', 'defineTool']));
  expect(publicNames(runtime).filter((name) => !missing.includes(name))).toEqual([
    'agentLoop',
    'createRuntime',
    'memoryJournal',
  ]);
});

test.each(pages)('the links of %s lead somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].filter(
    ([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      if (!fs.existsSync(join(ROOT, target))) return true;
      const headings = anchor ? [...read(target).matchAll(/^#+ (.*)/gm)] : [];
      return anchor && !headings.some(([, title]) => slug(title) === anchor);
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("no package's README has a relative link, which would be dead on npm", () => {
  const readmes = pages.filter((page) => page.endsWith('/README.md'));
  expect(readmes.filter((page) => /\]\((?!https?:)/.test(read(page)))).toEqual([]);
});
