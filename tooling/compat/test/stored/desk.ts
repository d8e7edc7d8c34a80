import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileInto, newDatabase, newSigningKey, newUser, today } from '../versions.ts';

const CHILD = join(import.meta.dirname, 'desk-child.ts');

/** An empty store, and the ledger of what the desks on it have paid. */
export async function newStore(kind, { baseUrl }) {
  const { cwd } = newUser(today, { files: { ledger: '' } });
  const postgres = kind === 'Postgres' && { url: await newDatabase(), key: newSigningKey() };
  function paymentsFor(order) {
    const lines = readFileSync(join(cwd, 'ledger'), 'utf8').split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line)).filter((payment) => payment.order === order);
  }
  return { cwd, settings: { baseUrl, ...postgres }, paymentsFor };
}

/** Starts a version's desk on a store, in a process of its own. It takes one call at a time. */
export async function openDesk(version, { cwd, settings }, options = {}) {
  const args = [JSON.stringify({ ...settings, ...options })];
  const child = fork(await compileInto(version.project, CHILD), args, {
    cwd,
    env: {},
    execArgv: [],
  });
  const ended = once(child, 'exit').then(([code, signal]) => [
    { error: { message: `The desk ended by ${signal ?? code}` } },
  ]);

  async function call(message) {
    child.send(message);
    const [{ value, error }] = await Promise.race([once(child, 'message'), ended]);
    if (error) throw Object.assign(new Error(error.message), { code: error.code });
    return value;
  }
  const remote = (part) =>
    new Proxy(
      {},
      {
        get:
          (_, method) =>
          (...args) =>
            call({ part, method, args }),
      },
    );

  return {
    runtime: remote('runtime'),
    automations: remote('automations'),
    offline: remote('offline'),
    stop: () => (child.kill(), ended),
  };
}
