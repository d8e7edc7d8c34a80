import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from '@tollgate/presets/programs';
import { afterAll, beforeAll } from 'vitest';

const PROCESSES = 4;

/** Four processes of one program, in a folder with a file `ledger`, for the tests of a `describe`. */
export function useProcesses(child, settings) {
  const children = [];
  let cwd;

  beforeAll(async () => {
    cwd = mkdtempSync(join(tmpdir(), 'tollgate-processes-'));
    writeFileSync(join(cwd, 'ledger'), '');
    const program = await compile(child);
    const start = () => fork(program, [JSON.stringify(settings)], { cwd, execArgv: [] });
    children.push(...Array.from({ length: PROCESSES }, start));
    await Promise.all(children.map((one) => once(one, 'message')));
  });
  afterAll(async () => {
    await Promise.all(children.map((one) => one.kill('SIGKILL') && once(one, 'exit')));
    rmSync(cwd, { recursive: true });
  });

  const ledger = () => readFileSync(join(cwd, 'ledger'), 'utf8').split('\n').slice(0, -1);
  return { children, ledger };
}
