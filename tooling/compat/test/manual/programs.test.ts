import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { typeChecker } from '@tollgate/release/manual';
import { describe, expect } from 'vitest';
import { textOf, valuesOf } from '../../src/facts.ts';
import { configurationFor, startModel } from '../model.ts';
import { expectKept, testPromises } from '../promises.ts';
import * as samples from '../samples.ts';
import * as versions from '../versions.ts';
import { newUser, releases, today, writeFiles } from '../versions.ts';

const RECORDER = join(import.meta.dirname, 'record-prints.js');

/** Users get the built declarations, not the sources. */
const typeErrorsIn = typeChecker({ customConditions: [], rootDir: today.project });

/** The whole programs of the manual, and the examples, from which the other blocks are quoted. */
function programsOf({ root, blocks }) {
  const shown = blocks
    // The pages that import an `internal` entry point say that it is not public.
    .filter(
      ({ language, example, code }) => language === 'ts' && !example && !/\/internal'/.test(code),
    )
    .map(({ page, line, code }) => ({ name: `${page}:${line}`, files: { 'main.ts': code } }));

  const folder = join(root, 'examples/src');
  const paths = fs.readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.ts'));
  const read = (path) => fs.readFileSync(join(folder, path), 'utf8');
  const examples = paths
    .filter((path) => path === basename(path))
    .map((main) => {
      const parts = paths.filter((path) => path.startsWith(main.replace(/\.ts$/, '/')));
      const files = Object.fromEntries(parts.map((path) => [path, read(path)]));
      return { name: `examples/src/${main}`, files: { 'main.ts': read(main), ...files } };
    });
  return [...shown, ...examples];
}

/** Points a program at this test's own services, in the same way for every version. */
async function localProgram(code, { version, gatewaySample, model }) {
  let local = code.replaceAll('http://127.0.0.1:11434/v1', model.baseUrl);
  if (code.includes('postgres://'))
    local = local.replace(/postgres:\/\/[^']+/, await versions.newDatabase());
  if (code.includes('http://127.0.0.1:8790')) {
    const { url } = await samples.startGateway(version, gatewaySample, model);
    local = local.replaceAll('http://127.0.0.1:8790', url);
  }
  // It would serve until it is stopped.
  if (code.includes('startServer({'))
    local = `${local.replace('startServer({', '$& port: 0,')}process.exit();\n`;
  return local;
}

/** How the product words these is not promised, nor how often it writes. */
const withoutWording = (printed) =>
  printed
    .replace(/"(before|after) write [^"]*"/, '"$1 a write"')
    .replace(/"Event \d+ \(.*"/, '"An event"');

/** Runs a program among the files that the manual supposes, and says what it printed and wrote. */
async function resultsOf(version, release, files) {
  const model = await startModel();
  const gatewaySample = samples.sampleOf(version, release, '# gateway.yaml');
  const main = await localProgram(files['main.ts'], { version, gatewaySample, model });
  const user = newUser(version, {
    env: { ...samples.secretsFor(gatewaySample), PRINTS: '../prints' },
    files: {
      ...samples.foldersFor(gatewaySample),
      'gateway.yaml': samples.localGateway(gatewaySample, model),
      'tollgate.yaml': configurationFor(model),
      'signing-key.pem': versions.newSigningKey(),
      'tickets/a.txt': 'I was charged twice',
      'tickets/b.txt': 'Where is my parcel?',
      '../prints': '',
    },
  });
  const source = join(user.cwd, '../source');
  writeFiles(source, { ...files, 'main.ts': main });
  const program = await versions.compileInto(source, join(source, 'main.ts'));
  const ending = await versions.run(user, process.execPath, ['--import', RECORDER, program]);
  expect(ending.exitCode, `On ${version.name}: ${ending.stderr}${ending.stdout}`).toBe(0);

  const read = (path) => fs.readFileSync(join(user.cwd, path), 'utf8');
  const prints = [...new Set(read('../prints').split('\n').filter(Boolean).map(withoutWording))];
  const written = fs.readdirSync(user.cwd).filter((name) => name.endsWith('.md'));
  return [
    ...prints.flatMap((line, index) => valuesOf({ ...JSON.parse(line) }, `print ${index + 1}`)),
    ...written.flatMap((name) => valuesOf(read(name), name)),
  ];
}

/** One that declares a value without making it is a sketch, which only the type checker can try. */
const isRunnable = (files) => !/^declare /m.test(files['main.ts']);

describe.each(releases)('$name', (release) => {
  testPromises(release, 'program', programsOf(release), {
    async promised({ files }) {
      const results = isRunnable(files) ? await resultsOf(release, release, files) : [];
      return { ...files, expected: textOf(results) };
    },

    async check({ expected, ...files }) {
      const { cwd } = newUser(today, { files: { ...files, 'package.json': '{"type":"module"}' } });
      expect(typeErrorsIn(Object.keys(files).map((path) => join(cwd, path)))).toEqual([]);
      if (isRunnable(files)) expectKept(expected, await resultsOf(today, release, files));
    },
  });
});
