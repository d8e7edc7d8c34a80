import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { localWorkspace } from '../src/index.ts';
import { Imports } from '../src/path-judge.ts';
import { LOADED, SHADOWS, UNRELATED, withModule } from './modules.ts';
import { operationWith, scratch } from './scratch.ts';

const unprotectable = (module, root) => new Imports([module]).exposureIn(root);

async function writable(workspace, paths) {
  const written = [];
  for (const path of paths) {
    await workspace.write(operationWith(), { path, bytes: Buffer.from('x') }).then(
      () => written.push(path),
      ({ code }) => expect(code).toBe('path_read_only'),
    );
  }
  return written;
}

test('nothing that a module loads, or would load, can be written', async () => {
  const paths = [...LOADED, ...SHADOWS, 'APP/Tools.ts', ...UNRELATED];
  expect(await writable(withModule().workspace, paths)).toEqual(UNRELATED);
});

test('a module outside the workspace protects only what it loads from there', async () => {
  const { at } = scratch({ 'tools.ts': "import './site/prices.ts';", 'site/prices.ts': '' });
  const workspace = localWorkspace(at('site'), { modules: [at('tools.ts')] });
  const free = ['app/package.json', 'index.ts'];
  expect(await writable(workspace, ['prices.ts', ...free])).toEqual(free);
});

test.each(['import(name)', 'require(join(__dirname, "a"))', 'import(`${base}/a.js`)'])(
  '%s could lead anywhere, which matters only in the workspace',
  (source) => {
    const { root, at } = scratch({ 'tools.ts': "import './a';", 'a.ts': source, 'site/x': '' });
    expect(unprotectable(at('tools.ts'), root)).toContain(`${at('a.ts')} works out what to import`);
    expect(unprotectable(at('tools.ts'), at('site'))).toBeUndefined();
  },
);

test('a method, a comment or a text is not taken for an import', () => {
  const { root, at } = withModule();
  expect(unprotectable(at('app/tools.ts'), root)).toBeUndefined();
  const other = scratch({ 'a.ts': "// import(name)\nshop.import(rows); say('require(this)');" });
  expect(unprotectable(other.at('a.ts'), other.root)).toBeUndefined();
});

test('a tsconfig.json is free while no import goes by it', async () => {
  const files = {
    'tools.ts': "import 'node:fs'; import './a';",
    'a.ts': '',
    'tsconfig.json': '{}',
  };
  const { workspace } = scratch(files, (at) => ({ modules: [at('tools.ts')] }));
  expect(await writable(workspace, ['a.ts', 'tsconfig.json'])).toEqual(['tsconfig.json']);
});

test('a name that two tsconfig.json files map apart is not given one meaning', () => {
  const part = (name) => ({
    [`${name}/tsconfig.json`]: '{ "compilerOptions": { "baseUrl": "." } }',
    [`${name}/index.ts`]: "import 'db';",
    [`${name}/db.ts`]: '',
  });
  const { at } = scratch({ 'tools.ts': "import './a'; import './b';", ...part('a'), ...part('b') });
  expect(new Imports([at('a/index.ts')])).toMatchObject({
    aliases: { db: at('a/db') },
    ambiguity: undefined,
  });
  expect(new Imports([at('tools.ts')]).ambiguity).toContain(`both ${at('a/db')} and ${at('b/db')}`);
});

test('a linked package is one place, but for a link that leads out of it', () => {
  const { at } = scratch({
    'tools.ts': "import 'db';",
    'node_modules/.keep': '',
    'db/index.js': "require('./a.js'); require('./out/b.js');",
    'db/a.js': '',
    'shared/b.js': '',
  });
  symlinkSync('../db', at('node_modules/db'));
  symlinkSync('../shared', at('db/out'));
  const { places } = new Imports([at('tools.ts')]);
  const kept = ['node_modules/db', 'db/a.js', 'db/out/b.js'].map((path) => places.has(at(path)));
  expect(kept).toEqual([true, false, true]);
});
