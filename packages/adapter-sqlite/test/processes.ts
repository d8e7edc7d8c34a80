import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { compile } from '@tollgate/presets/programs';
import { onTestFinished } from 'vitest';

const CHILD = await compile(new URL('child.ts', import.meta.url));

/** Starts child.ts, with a limit on the size of its files in the shell's blocks of 512 bytes. */
export async function startChild({ maxFileBlocks = undefined } = {}) {
  const limit = maxFileBlocks === undefined ? '' : `ulimit -f ${maxFileBlocks} && `;
  const child = spawn('sh', ['-c', `${limit}exec "$@"`, 'sh', process.execPath, CHILD], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  await once(child, 'message');

  async function call(name, ...args) {
    child.send({ name, args });
    const [{ value, error }] = await once(child, 'message');
    if (error) throw Object.assign(new Error(), error);
    return value;
  }
  return { process: child, exited, kill, call };
}

export function startChildren(count) {
  return Promise.all(Array.from({ length: count }, () => startChild()));
}
