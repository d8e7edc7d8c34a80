import { describe, expect, it } from 'vitest';
import { createProgram } from '../src/program/program.ts';
import { FROM_SOURCE, project } from './project.ts';

const quiet = { stdout: { write() {} }, stderr: { write() {} } };

const pathsUnder = (command) =>
  command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => child.name() !== 'help')
    .flatMap((child) => [
      [child.name()],
      ...pathsUnder(child).map((path) => [child.name(), ...path]),
    ]);

const wordsOf = (line) =>
  line
    .replace(/ > \S+$/, '')
    .match(/"[^"]*"|'[^']*'|\S+/g)
    .map((word) => word.replace(/^["']|["']$/g, ''));

describe('help', () => {
  const commands = pathsUnder(createProgram(quiet)).map((path) => path.join(' '));

  it.each(['', ...commands])('of "%s" has examples that parse', async (name) => {
    const { code, stdout } = await project().run(...name.split(' ').filter(Boolean), '--help');
    expect(code).toBe(0);
    const examples = [...stdout.matchAll(/^ {2}tollgate (.*)$/gm)].map(([, line]) => line);
    expect(examples).not.toEqual([]);
    for (const example of examples) {
      expect(example.startsWith(name)).toBe(true);
      let handler;
      const program = createProgram(quiet, async (load) => void (handler = await load()));
      await program.parseAsync(wordsOf(example), { from: 'user' });
      expect(handler).toBeTypeOf('function');
    }
  });

  it('loads no package but the flag parser', async () => {
    const work = project({
      'hooks.mjs': `
        import { appendFileSync } from 'node:fs';
        export function resolve(specifier, context, next) {
          appendFileSync('imports.txt', specifier + '\\n');
          return next(specifier, context);
        }`,
      'spy.mjs': `(await import('node:module')).register('./hooks.mjs', import.meta.url);`,
    });
    const { code } = await work.start(
      ['--help'],
      FROM_SOURCE.toSpliced(-1, 0, '--import=./spy.mjs'),
    ).ended;
    expect(code).toBe(0);
    const packages = work.read('imports.txt').match(/^(?!node:|file:)[@\w].*/gm);
    expect(new Set(packages)).toEqual(new Set(['commander']));
  });

  it('prints the version', async () => {
    expect((await project().run('--version')).stdout).toMatch(/^\d+\.\d+\.\d+\S*\n$/);
  });
});

describe('wrong usage', () => {
  it.each([
    [[], 'Usage: tollgate'],
    [['aprovals'], 'Did you mean approvals?'],
    [['run'], "missing required argument 'task'"],
    [['run', 'fix', 'the', 'test'], 'too many arguments'],
    [['run', ' '], 'The task is empty'],
    [['run', 'x', '--workspace', ''], 'must not be empty'],
    [['run', 'x', '--modle', 'm'], 'Did you mean --model?'],
    [['sessions', '--limit', '0'], 'whole number above 0'],
    [['settle', 'x'], "'--outcome <outcome>' not specified"],
    [['settle', 'x', '--outcome', 'not_happened', '--result', 'r'], 'only with --outcome happened'],
    [['chat'], 'A chat needs a terminal'],
    [['\x1b[2J'], '\\u001b[2J'],
  ])('%j exits 2', async (argv, message) => {
    const { code, stdout, stderr } = await project().run(...argv);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toContain(message);
  });

  it('is JSON too with --json', async () => {
    const { json } = await project().run('run', '--json');
    expect(json().error.code).toBe('usage');
  });
});
