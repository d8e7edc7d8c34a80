import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const CHILD = fileURLToPath(new URL('child.ts', import.meta.url));

/** Starts child.ts, with a limit on the size of its files in the shell's blocks of 512 bytes. */
export async function startChild({ maxFileBlocks = undefined } = {}) {
  const node = [process.execPath, '--import', 'tsx', '--conditions=@tollgate/source', CHILD];
  const limit = maxFileBlocks === undefined ? '' : `ulimit -f ${maxFileBlocks} && `;
  const child = spawn('sh', ['-c', `${limit}exec "$@"`, 'sh', ...node], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    // The limit would cut the loader's cache files short too.
    env: limit ? { ...process.env, TSX_DISABLE_CACHE: '1' } : process.env,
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
