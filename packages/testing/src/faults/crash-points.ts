import { inspect, isDeepStrictEqual } from 'node:util';
import type { Journal } from '@tollgate/ports';
import { type Failure, TollgateError } from '@tollgate/types';
import { faultyJournal } from './faulty-journal.ts';
import type { JournalWrite } from './write.ts';

const MAX_ROUNDS_OF_ANSWERS = 100;

/** With the same invocation id, running a request again resumes it. */
const INVOCATION_ID = 'crash-test';

interface RunOutcome {
  readonly status: string;
  readonly failure?: Failure;
  readonly waiting: readonly { readonly id: string }[];
}

/** As much of a runtime as a crash test uses. */
interface TestedRuntime {
  run(request: object): Promise<RunOutcome>;
  close(): Promise<void>;
}

/** An agent and the world that it acts on, made afresh for each crash point. */
export interface CrashTest<Runtime extends TestedRuntime> {
  /** Empty. It is closed afterwards. */
  readonly journal: Journal;
  /** Starts a process: a new runtime on the journal that it is given. */
  readonly start: (journal: Journal) => Runtime | Promise<Runtime>;
  readonly request: Parameters<Runtime['run']>[0];
  /** What has really been done so far, as plain values with no ids or times in them. */
  readonly actions: () => readonly unknown[] | Promise<readonly unknown[]>;
  /** Plays the people. A request that it leaves open ends the trial as `waiting`. */
  readonly answer?: (
    request: Awaited<ReturnType<Runtime['run']>>['waiting'][number],
    runtime: Runtime,
  ) => unknown;
}

/** How an agent came out of one crash. */
export interface CrashOutcome {
  /** In words, such as `before write 4 (call_finished)`. */
  readonly point: string;
  readonly status: string;
  readonly failure?: Failure;
  readonly actions: readonly unknown[];
}

interface CrashPoint {
  readonly write: number;
  readonly side: 'before' | 'after';
}

/** One process's life: it runs the request, and answers and resumes for as long as that helps. */
async function runProcess<Runtime extends TestedRuntime>(
  { start, request, answer }: CrashTest<Runtime>,
  journal: Journal,
): Promise<RunOutcome> {
  const runtime = await start(journal);
  try {
    let asked: RunOutcome['waiting'] | undefined;
    for (let round = 0; round < MAX_ROUNDS_OF_ANSWERS; round++) {
      const result = await runtime.run({ invocationId: INVOCATION_ID, ...request });
      if (result.status !== 'waiting' || !answer || isDeepStrictEqual(result.waiting, asked)) {
        return result;
      }
      asked = result.waiting;
      for (const open of asked) await answer(open, runtime);
    }
    const message = `The agent still asks after ${MAX_ROUNDS_OF_ANSWERS} rounds of answers.`;
    throw new TollgateError('crash_test_invalid', message);
  } finally {
    await runtime.close();
  }
}

/** Runs a test, and recovers if it reaches the crash point. If it does not, `point` is missing. */
async function runTrial<Runtime extends TestedRuntime>(
  test: CrashTest<Runtime>,
  crashAt?: CrashPoint,
): Promise<Omit<CrashOutcome, 'point'> & { readonly point?: string }> {
  let point: string | undefined;
  const doomed = faultyJournal(test.journal, ({ number, kind, events }: JournalWrite) => {
    if (number !== crashAt?.write) return undefined;
    point = `${crashAt.side} write ${number} (${events.join(', ') || kind})`;
    return `crash_${crashAt.side}`;
  });
  try {
    // The crashed run is awaited, so that none of its tools is still at work during the recovery.
    const first = await runProcess(test, doomed).catch((error: unknown) => {
      if (!doomed.crashed) throw error;
    });
    const { status, failure } =
      first && !doomed.crashed ? first : await runProcess(test, faultyJournal(test.journal));
    return { point, status, failure, actions: [...(await test.actions())] };
  } finally {
    await test.journal.close();
  }
}

function checkRecovery(outcome: CrashOutcome, calm: Omit<CrashOutcome, 'point'>): void {
  const { point, status, failure, actions } = outcome;
  for (const action of actions) {
    const countIn = (list: readonly unknown[]): number =>
      list.filter((other) => isDeepStrictEqual(other, action)).length;
    const [done, expected] = [countIn(actions), countIn(calm.actions)];
    if (done <= expected) continue;
    const what = `After a crash ${point}, ${inspect(action, { breakLength: Infinity })} was done`;
    if (expected === 0) {
      const advice =
        'Leave ids and times out of `actions`, and have the model answer from the history.';
      throw new TollgateError('action_unexpected', `${what}, but never without one. ${advice}`);
    }
    const advice =
      "Check the tool's `recovery` and `reconcile`, and how unknown outcomes are settled.";
    throw new TollgateError('action_repeated', `${what} ${done} times, not ${expected}. ${advice}`);
  }
  if (status === 'failed' && failure?.class !== calm.failure?.class) {
    const message = `After a crash ${point}, the run failed. ${failure?.message ?? ''}`;
    throw new TollgateError('recovery_failed', message);
  }
}

/**
 * Runs an agent undisturbed, and then again with a crash just before and just after each of its
 * writes to the journal, recovering each time in a new runtime. Rejects if a recovery fails, or
 * does an action more often than the undisturbed run did.
 */
export async function crashAtEveryPoint<Runtime extends TestedRuntime>(
  setUp: () => CrashTest<Runtime> | Promise<CrashTest<Runtime>>,
): Promise<CrashOutcome[]> {
  const calm = await runTrial(await setUp());
  if (calm.actions.length === 0) {
    const ending = calm.failure?.message ?? 'If it needs an approval, give `answer`.';
    const message = `With no crash the run took no action, and ended as ${calm.status}. ${ending}`;
    throw new TollgateError('crash_test_invalid', message);
  }
  const outcomes: CrashOutcome[] = [];
  for (let write = 1; ; write++) {
    for (const side of ['before', 'after'] as const) {
      const { point, ...ending } = await runTrial(await setUp(), { write, side });
      if (point !== undefined) {
        const outcome = { point, ...ending };
        checkRecovery(outcome, calm);
        outcomes.push(outcome);
      } else if (write > 1) {
        return outcomes;
      } else {
        const message =
          'The runtime never wrote to the journal that `start` was given. Pass it on.';
        throw new TollgateError('crash_test_invalid', message);
      }
    }
  }
}
