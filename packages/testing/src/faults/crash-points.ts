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
  readonly waiting: readonly { readonly id: string; readonly kind: string }[];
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
  /**
   * `completed` only if nothing is left to do. A run that completes with an unknown outcome open is
   * `waiting`, and one that completes with an action `missing` is `incomplete`.
   */
  readonly status: string;
  readonly failure?: Failure;
  /** The kind of each request that is left open, such as `unknown_outcome`. */
  readonly waiting: readonly string[];
  readonly actions: readonly unknown[];
  /** The actions of the undisturbed run that were not done. */
  readonly missing: readonly unknown[];
}

type Trial = Omit<CrashOutcome, 'point' | 'missing'>;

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
      // A run that has ended can leave unknown outcomes to settle too.
      if (result.waiting.length === 0 || !answer || isDeepStrictEqual(result.waiting, asked)) {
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
): Promise<Trial & { readonly point?: string }> {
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
    const { status, failure, waiting } =
      first && !doomed.crashed ? first : await runProcess(test, faultyJournal(test.journal));
    return {
      point,
      status: status === 'completed' && waiting.length > 0 ? 'waiting' : status,
      failure,
      waiting: waiting.map(({ kind }) => kind),
      actions: [...(await test.actions())],
    };
  } finally {
    await test.journal.close();
  }
}

const countOf = (action: unknown, actions: readonly unknown[]): number =>
  actions.filter((other) => isDeepStrictEqual(other, action)).length;

function outcomeOf(point: string, trial: Trial, calm: Trial): CrashOutcome {
  const missing = calm.actions.filter(
    (action, index) =>
      countOf(action, calm.actions.slice(0, index + 1)) > countOf(action, trial.actions),
  );
  const status = trial.status === 'completed' && missing.length > 0 ? 'incomplete' : trial.status;
  return { point, ...trial, status, missing };
}

function checkRecovery(outcome: CrashOutcome, calm: Trial): void {
  const { point, status, failure, actions } = outcome;
  for (const action of actions) {
    const [done, expected] = [countOf(action, actions), countOf(action, calm.actions)];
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
      const { point, ...trial } = await runTrial(await setUp(), { write, side });
      if (point !== undefined) {
        const outcome = outcomeOf(point, trial, calm);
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
