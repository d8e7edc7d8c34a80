import { symlinkSync } from 'node:fs';
import { scratch } from './scratch.ts';

const FILES = {
  'package.json': JSON.stringify({ imports: { '#own/*': { node: './own/*.ts' } } }),
  'app/tools.ts': `import { a } from './a';
    import '../shared/b.js';
    import {
      c, // it's from './not-this.ts'
    } from "#own/c";
    import 'installed';
    import './config';
    import '@/prices';
    const load = createRequire(import.meta.url);
    load('./required.cjs');
    class Rows { async import(rows: string[]): Promise<void> {} }
    export const later = (name) => [import(/* lazy */ './lazy.ts'), import(\`./plugins/\${name}.ts\`)];`,
  'app/a.ts': "module.exports = require('./data.json');",
  'app/data.json': '{}',
  'app/config.ts': '',
  'app/lazy.ts': "export * from './folder';",
  'app/folder/index.ts': '',
  'app/plugins/one.ts': "import '../of-plugin.ts';",
  'app/of-plugin.ts': '',
  'app/required.cjs': '',
  'tsconfig.json': '{ "extends": "./settings/base" }',
  'settings/base.json': JSON.stringify({
    compilerOptions: { paths: { '@/*': ['../a/*', '../b/*'] } },
  }),
  'b/prices.ts': '',
  'shared/b.ts': '',
  'own/c.ts': '',
  'node_modules/installed/package.json': JSON.stringify({ dependencies: { linked: '*' } }),
  'node_modules/installed/index.js': '',
  'packages/linked/index.js': "require('../of-linked.js'); require(process.env.DRIVER);",
  'packages/of-linked.js': '',
};

/** What a module loads. */
export const LOADED = Object.keys(FILES);

/** What does not exist, and would be loaded in the place of something that does. */
export const SHADOWS = [
  ...['app/a.js', 'app/a/index.js', 'app/folder.ts', 'app/folder/package.json', 'app/config'],
  ...['shared/b.js', 'shared/b.js.mjs', 'app/shared/b.js', 'app/plugins/two.ts'],
  ...['app/package.json', 'app/node_modules/installed/index.js', 'packages/node_modules/x.js'],
  ...['app/tsconfig.json', 'settings/base', 'a/prices.ts', 'b/prices.js'],
  'node_modules/.cache/jiti/app-tools.mjs',
];

export const UNRELATED = ['notes.md', 'app/other.ts', 'app/not-this.ts', 'packages/other/index.js'];

export function withModule() {
  const made = scratch(FILES, (at) => ({ modules: [at('app/tools.ts')] }));
  symlinkSync('../packages/linked', made.at('node_modules/linked'));
  return made;
}
