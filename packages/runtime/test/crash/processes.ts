import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from '@tollgate/presets/programs';
import { onTestFinished } from 'vitest';
import { openShop, paymentsIn } from './shop.ts';

const CHILD = await compile(new URL('child.ts', import.meta.url));

async function startChild(folder, options, atEnd) {
  const child = fork(CHILD, { execArgv: [] });
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  atEnd(kill);

  const next = (isWanted) =>
    new Promise((resolve) => {
      child.on('message', function listener(message) {
        if (!isWanted(message)) return;
        child.off('message', listener);
        resolve(message);
      });
    });
  const stopped = next((message) => message.stopped).then((message) => message.stopped);
  let calls = 0;

  /** Never settles if the process is killed first. */
  async function call(name, ...args) {
    const id = ++calls;
    child.send({ id, name, args });
    const { value, error } = await next((message) => message.id === id);
    if (error) throw Object.assign(new Error(), error);
    return value;
  }

  await next((message) => message.ready);
  await call('open', folder, options);
  return { call, stopped, kill, wake: () => child.kill('SIGCONT') };
}

/** A shop for one test, with a runtime in the test's own process and a way to start others. */
export function newShop({ recovery = 'settle', atEnd = onTestFinished } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-crash-'));
  const { runtime, model } = openShop(folder, { recovery });
  atEnd(async () => {
    await runtime.close();
    rmSync(folder, { recursive: true, force: true });
  });
  return {
    runtime,
    model,
    payments: () => paymentsIn(folder),
    paid: () => paymentsIn(folder).map(({ amount }) => amount),
    start: (options = {}) => startChild(folder, { recovery, ...options }, atEnd),
  };
}
