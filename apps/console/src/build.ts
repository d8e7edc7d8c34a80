// Writes the built package: a module that holds the page, so it needs no files beside it.
import { mkdir, writeFile } from 'node:fs/promises';
import { consoleFiles } from './internal.ts';

const code = `const files = ${JSON.stringify(await consoleFiles())};
export const consoleFiles = async () => files;
`;
await mkdir('dist', { recursive: true });
await writeFile('dist/internal.js', code);
