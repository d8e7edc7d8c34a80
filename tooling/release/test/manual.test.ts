import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { compile } from '@tollgate/presets/programs';
import { scriptedModelServer } from '@tollgate/testing';
import { slug } from 'github-slugger';
import ts from 'typescript';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { publishedPackages, ROOT } from '../src/packages.ts';

/** These need a database, a gateway, a download or a file of the reader's, or serve until stopped. */
const NOT_RUN =
  /^(apps\/(gateway|server)|packages\/(adapter-(infra|mcp|postgres|temporal)|config-file))\//;

const read = (path) => fs.readFileSync(join(ROOT, path), 'utf8');
const packages = publishedPackages();
const pages = [
  'README.md',
  ...fs.readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
  ...packages.map(({ folder }) => relative(ROOT, join(folder, 'README.md'))),
].filter((page) => page.endsWith('.md'));

const blocks = pages.flatMap((page) =>
  [...read(page).matchAll(/(?:<!-- (examples\/\S+) -->\s+)?```ts\n(.*?)```/gs)].map(
    ([, example, code], index) => ({ page, example, code, name: `${slug(page)}-${index}.mts` }),
  ),
);
const programs = blocks.filter(({ example }) => !example);

/** A project that has every package, and the two others that the manual imports. */
const project = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-manual-')));
afterAll(() => fs.rmSync(project, { recursive: true }));
for (const { name, folder } of [
  ...packages,
  ...['zod', '@ai-sdk/anthropic'].map((name) => ({
    name,
    folder: join(ROOT, 'packages/host/node_modules', name),
  })),
]) {
  const link = join(project, 'node_modules', name);
  fs.mkdirSync(dirname(link), { recursive: true });
  fs.symlinkSync(folder, link);
}

test.each(blocks.filter(({ example }) => example))('$page quotes $example', ({ example, code }) => {
  const unindented = (text) => text.replace(/^ +/gm, '');
  expect(unindented(read(example))).toContain(unindented(code));
});

test('every program in the manual passes the type checker', () => {
  const files = programs.map(({ name }) => join(project, name));
  for (const { name, code } of programs) fs.writeFileSync(join(project, name), code);
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT);
  const typeRoots = [join(ROOT, 'node_modules/@types')];
  const program = ts.createProgram(files, { ...options, typeRoots });
  const errors = files
    .map((file) => program.getSourceFile(file))
    .flatMap((file) => [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ])
    .map(
      ({ file, messageText }) =>
        `${file.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
  expect(files.length).toBeGreaterThan(packages.length);
  expect(errors).toEqual([]);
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
