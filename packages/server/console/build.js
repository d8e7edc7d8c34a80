// Puts the bundled page into the built package, as a module that needs no files beside it.
import { writeFile } from 'node:fs/promises';
import { consoleFiles } from '../src/console/files.ts';

const code = `const files = ${JSON.stringify(await consoleFiles())};
export const consoleFiles = async () => files;
`;
await writeFile(new URL('../dist/console/files.js', import.meta.url), code);
