import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { retrying } from '@tollgate/ports/internal';
import { verifyExport } from '@tollgate/runtime';
import type { RunResult, Runtime, WaitingRequest } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { Handler } from '../context.ts';
import { bold, dim, green, plural, prefixed, red, yellow } from '../terminal/line.ts';
import type { Line } from '../terminal/line.ts';
import { callTitle } from '../views/call.ts';
import { receiptLines } from '../views/receipt.ts';
import { openShop, readLedger, SESSION } from './shop.ts';

const WORKER_TIMEOUT_MS = 60_000;
const TASK = 'Refund order 7';
const APPROVER = 'support-lead';

/** Prints one step of the story. It is called only after the step's claims have been checked. */
type Tell = (heading: string, lines: readonly Line[]) => void;

function expect(holds: unknown, claim: string): asserts holds {
  if (!holds)
    throw new TollgateError('demo_failed', `The demo expected ${claim}; report this bug.`);
}

function awaited({ waiting }: RunResult, kind: WaitingRequest['kind']): WaitingRequest {
  const [request] = waiting;
  expect(request?.kind === kind, `a request of the kind ${kind}`);
  return request;
}

function ledgerLine(folder: string, expected: number): Line {
  const { length } = readLedger(folder);
  expect(length === expected, `${plural(expected, 'payment')}, and found ${length}`);
  return [dim(`ledger: ${plural(length, 'payment')}`)];
}

async function askFirst(runtime: Runtime, folder: string, tell: Tell): Promise<void> {
  const request = awaited(await runtime.run({ sessionId: SESSION, text: TASK }), 'approval');
  await runtime.approve(request.id, { by: APPROVER });
  const rules = request.rules?.join(', ') ?? '';
  tell(`"${TASK}". Nothing runs until it is allowed.`, [
    [yellow('? '), callTitle(request.tool, request.args), yellow(`  needs approval: ${rules}`)],
    [green('✓ '), `approved by ${APPROVER}`],
    ledgerLine(folder, 0),
  ]);
}

async function crash(folder: string, tell: Tell): Promise<void> {
  // This same program, with the same loader, whether that runs sources or a build.
  const worker = fork(process.argv[1] ?? '', ['demo-worker', folder], {
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    timeout: WORKER_TIMEOUT_MS,
  });
  worker.once('message', () => worker.kill('SIGKILL'));
  await once(worker, 'exit');
  expect(worker.signalCode === 'SIGKILL', 'its worker to pay, and then to be killed');
  tell('A worker pays, and is killed before it can record that.', [
    [red('✗ '), `process ${worker.pid ?? ''} ended by ${worker.signalCode}`],
    ledgerLine(folder, 1),
  ]);
}

/** Where a dead process cannot be told from a frozen one, its claim takes seconds to lapse. */
async function resumeOnceFree(runtime: Runtime): Promise<RunResult> {
  return retrying(
    () => runtime.resume(SESSION),
    (error, { pausedMs }) => {
      const isHeld = error instanceof TollgateError && error.code === 'session_busy';
      if (!isHeld || pausedMs >= 10_000) throw error;
      return 100;
    },
  );
}

async function recover(runtime: Runtime, folder: string, tell: Tell): Promise<void> {
  const request = awaited(await resumeOnceFree(runtime), 'unknown_outcome');
  tell('The run is resumed. It does not guess, and it does not pay again.', [
    [yellow('? '), callTitle(request.tool, request.args), yellow('  outcome unknown')],
    ledgerLine(folder, 1),
  ]);

  const [result] = readLedger(folder);
  await runtime.settle(request.id, { by: APPROVER, outcome: 'happened', result });
  const { status, finalOutput = '' } = await runtime.resume(SESSION);
  expect(status === 'completed', 'the run to complete');
  tell(`${APPROVER} finds the payment and settles it. The agent finishes.`, [
    [green('✓ '), finalOutput],
    ledgerLine(folder, 1),
  ]);
}

async function prove(runtime: Runtime, tell: Tell): Promise<void> {
  const receipts = await runtime.receipts(SESSION);
  const exported = await runtime.export(SESSION);
  const publicKeys = await runtime.publicKeys();
  const { head } = await verifyExport(exported, { publicKeys });
  expect(head, 'the export to verify');
  const forged: unknown = JSON.parse(JSON.stringify(exported).replaceAll(APPROVER, 'someone-else'));
  const [problem] = (await verifyExport(forged, { publicKeys })).problems;
  expect(problem, 'a forged export to fail');
  tell('The receipt is signed, and verifies offline.', [
    ...receipts.flatMap(receiptLines),
    [green('✓ '), `${plural(head.sequence, 'event')} verified with the public key alone`],
    [green('✓ '), `a copy that names another approver fails: ${problem.code}`],
  ]);
}

/** A refund that is approved, paid, interrupted by a real crash, settled and proved. */
export const demo: Handler = async ({ output }) => {
  let step = 0;
  const tell: Tell = (heading, lines) =>
    output.data(['', [bold(`${++step}. ${heading}`)], ...prefixed('   ', lines)]);
  output.data([
    [dim('The model is scripted. The tool, the SQLite journal and the crash are real.')],
  ]);

  const folder = await mkdtemp(join(tmpdir(), 'tollgate-demo-'));
  const withShop = async (use: (runtime: Runtime) => Promise<void>): Promise<void> => {
    const runtime = await openShop(folder);
    await use(runtime).finally(() => runtime.close());
  };
  try {
    await withShop((runtime) => askFirst(runtime, folder, tell));
    await crash(folder, tell);
    await withShop((runtime) => recover(runtime, folder, tell));
    await withShop((runtime) => prove(runtime, tell));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
};
