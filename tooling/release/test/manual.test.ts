import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { compile } from '@tollgate/presets/programs';
import { scriptedModelServer } from '@tollgate/testing';
import { slug } from 'github-slugger';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { linkPackages, readManual, typeChecker } from '../src/manual.ts';
import { publishedPackages, ROOT } from '../src/packages.ts';

/** These need a database, a gateway, a download or a file of the reader's, or serve until stopped. */
const NOT_RUN = /^(apps\/(gateway|server)|packages\/adapter-(infra|mcp|postgres|temporal))\//;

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

test.each(programs.filter(({ page }) => !NOT_RUN.test(page)))(
  '$name runs, on a scripted model',
  async ({ name, code }) => {
    const model = await scriptedModelServer(() => 'Scripted.');
    onTestFinished(() => model.close());
    const cwd = fs.mkdtempSync(join(project, 'run-'));
    fs.writeFileSync(join(cwd, name), code.replaceAll('http://127.0.0.1:11434/v1', model.baseUrl));
    fs.writeFileSync(join(cwd, 'tollgate.yaml'), `model: { baseUrl: "${model.baseUrl}", name: m }`);
    const args = [await compile(join(cwd, name))];
    const env = { XDG_STATE_HOME: `${cwd}-state`, HOME: `${cwd}-home` };
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env });
    expect(stdout).not.toMatch(/^undefined$/m);
  },
);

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
