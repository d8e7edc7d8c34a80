// Loads a module by a link straight after `keepPrivate`, as a command loads a package that pnpm installed.
import { pathToFileURL } from 'node:url';
import { Output } from '../src/terminal/output.ts';

const load = (path) => import(pathToFileURL(path).href);

await load('first.mjs');
new Output(process).keepPrivate();
process.stdout.write((await load('link/second.mjs')).default);
