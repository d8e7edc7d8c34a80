import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { compile } from '@tollgate/presets/programs';
import { scriptedModelServer } from '@tollgate/testing';
import { onTestFinished } from 'vitest';
import { main } from '../src/main.ts';

const LOADER = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
const BIN = fileURLToPath(new URL('../src/bin.ts', import.meta.url));

/** The words that start the command as a real process. */
export const PROGRAM = [process.execPath, await compile(BIN)];

/** The same, from its sources, as in a clone. This takes seconds longer. */
export const FROM_SOURCE = [
  process.execPath,
  '--import',
  LOADER,
  '--conditions=@tollgate/source',
  BIN,
];

/** How long to wait for a condition. */
export const PATIENTLY = { timeout: 60_000, interval: 10 };

export const call = (name, args) => ({ calls: [{ name, args }] });

export const WRITE = call('write_file', { path: 'out.txt', content: 'new\n' });

/** What a scripted model was last told by a tool. */
export const lastResult = (model) =>
  model.requests.at(-1).messages.findLast(({ role }) => role === 'tool').text;

const outcome = (code, stdout, stderr) => ({
  code,
  stdout,
  stderr,
  json: () => JSON.parse(stdout),
});

/** A scratch workspace with a data folder beside it, and ways to run the command there. */
export function project(files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-cli-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  const cwd = join(root, 'work');
  const dataDir = join(root, 'data');
  const env = { PATH: process.env.PATH, TOLLGATE_DATA_DIR: dataDir };
  const path = (name) => join(cwd, name);
  const write = (name, content) => {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content);
  };
  fs.mkdirSync(cwd);
  for (const [name, content] of Object.entries(files)) write(name, content);

  const ioOf = (streams, folder = cwd) =>
    Object.assign(new EventEmitter(), { env, cwd: () => folder }, streams);

  async function runIn(folder, ...argv) {
    const [stdout, stderr] = [[], []];
    const pipe = (chunks) => ({ write: (chunk) => chunks.push(chunk) });
    const streams = { stdin: Readable.from([]), stdout: pipe(stdout), stderr: pipe(stderr) };
    const code = await main(argv, ioOf(streams, folder));
    return outcome(code, stdout.join(''), stderr.join(''));
  }

  function start(argv, [program, ...words] = PROGRAM) {
    const child = spawn(program, [...words, ...argv], {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
      ([[code], stdout, stderr]) => outcome(code, stdout, stderr),
    );
    return { child, ended };
  }

  return {
    root,
    cwd,
    dataDir,
    env,
    path,
    write,
    read: (name) => fs.readFileSync(path(name), 'utf8'),
    has: (name) => fs.existsSync(path(name)),
    ioOf,
    /** In this process, through pipes. */
    run: (...argv) => runIn(cwd, ...argv),
    runIn,
    /** As a process of its own. */
    start,
  };
}

/** A scripted model on loopback, and the flags that choose it. */
export async function serve(script, options?) {
  const server = await scriptedModelServer(script, options);
  onTestFinished(() => server.close());
  return { ...server, flags: ['--base-url', server.baseUrl, '--model', 'scripted'] };
}

/** A step that answers only when told to. */
export function heldStep(step) {
  let release;
  let arrive;
  const released = new Promise((resolve) => (release = resolve));
  const reached = new Promise((resolve) => (arrive = resolve));
  const held = () => {
    arrive();
    return released.then(() => step);
  };
  return { step: held, reached, release };
}
