import type { SubagentSession } from '@tollgate/ports';
import { capOutput } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import { EventBody, messageOf } from '@tollgate/types/internal';
import type { Ending, Failure } from '@tollgate/types';
import { windDown } from '../calls/wind-down.ts';
import { deliver } from '../inbox/send.ts';
import { agentLoop } from '../loop/agent-loop.ts';
import { budgetFailure, isOutOfBudget } from '../loop/budget.ts';
import { failed } from '../loop/conclude.ts';
import { saveConversation } from '../loop/conversation.ts';
import { clearToolImages } from '../media/saved.ts';
import { LeaseKeeper } from '../sessions/lease-keeper.ts';
import { isInterruption } from '../state/due.ts';
import { isFinal, present } from '../state/state.ts';
import { runFlow } from './context.ts';
import { openExecution } from './execution.ts';
import type { Execution } from './execution.ts';
import type { Run } from './run.ts';

/** How often a waiting run looks again, when only an inbox that it cannot read has moved. */
const MAX_FRUITLESS_PASSES = 100;

export function failureOf({ setup }: Run, error: unknown): Failure {
  const named = error instanceof Error ? error.name : 'Error';
  return {
    class: error instanceof TollgateError ? error.code : named,
    message: capOutput(setup.store.redactor.redact(messageOf(error))),
    terminalStatus: 'failed',
  };
}

/**
 * A coded failure came from outside the turn, such as a provider that is down, so a resume may get
 * past it. A child's failure is its parent's result instead, unless it has calls to account for.
 */
function isResumable({ parent, state }: Run, error: unknown): boolean {
  if (!(error instanceof TollgateError)) return false;
  return !parent || state.step.length > 0 || isInterruption(error.code);
}

/** A flow's ending, unless the journal tells another story. */
async function endingOfFlow(execution: Execution): Promise<Ending> {
  const { run } = execution;
  const ownFlow = run.parent ? undefined : run.setup.flow;
  const ending = await runFlow(ownFlow ?? agentLoop, execution);
  const hasOpenCalls = run.state.step.length > 0;
  if (!ending) return failed('missing_terminal_event', 'The flow returned without ending the run.');
  if (ownFlow && !EventBody.safeParse({ type: 'run_ended', ending }).success) {
    const message = 'A flow must end with a known status, and a failure must have a class.';
    return failed('flow_invalid', message);
  }
  if (ending.status === 'failed') return structuredClone(ending);
  if (hasOpenCalls !== (ending.status === 'waiting')) {
    return failed(
      'flow_invalid',
      'A flow must end as waiting if it has calls open, and only then.',
    );
  }
  if (ending.status === 'waiting') return { status: 'waiting' };
  const { lastText } = run.turn;
  if (lastText === undefined)
    return failed('missing_final_output', 'The model ended the turn with no answer.');
  await saveConversation(execution, lastText);
  return structuredClone(ending);
}

/** One run, from its first durable event to its last. */
class Drive {
  readonly #run: Run;
  readonly #children: SubagentSession;
  readonly #leases: LeaseKeeper;
  #execution?: Execution;
  #timer?: NodeJS.Timeout;

  constructor(run: Run, children: SubagentSession) {
    this.#run = run;
    this.#children = children;
    this.#leases = new LeaseKeeper(run);
  }

  async toEnd(): Promise<void> {
    const { writer, turn, startedAt } = this.#run;
    try {
      // The execution's id is on disk before any rights are asked for under it.
      await writer.flush();
      for (let pass = 1; !(await this.#commit(await this.#work())); pass++) {
        if (pass === MAX_FRUITLESS_PASSES)
          throw new TollgateError('session_busy', 'The session kept changing. Resume it.');
      }
    } finally {
      clearTimeout(this.#timer);
      const execution = this.#execution;
      const ending = turn.ended?.ending;
      execution?.trace({
        kind: 'run',
        name: execution.agent.name,
        startedAt,
        status: ending?.status === 'failed' ? ending.failure.class : (ending?.status ?? 'failed'),
      });
      await this.#run.media.dispose();
      await this.#leases.release();
    }
  }

  async #open(): Promise<Execution> {
    const run = this.#run;
    const execution = await openExecution(run, this.#leases, this.#children);
    const { maxDurationMs } = execution.budget;
    if (maxDurationMs !== undefined) {
      const stop = (): void => run.stop(budgetFailure('maxDurationMs'));
      if (run.turn.activeMs >= maxDurationMs) stop();
      else this.#timer = setTimeout(stop, maxDurationMs - run.turn.activeMs);
    }
    return execution;
  }

  async #work(): Promise<Ending> {
    const run = this.#run;
    let ending: Ending | undefined;
    try {
      await run.catchUp();
      if (!run.stopReason) {
        const execution = (this.#execution ??= await this.#open());
        ending = await this.#leases.during(() => endingOfFlow(execution));
      }
    } catch (error) {
      ending = {
        status: 'failed',
        failure: failureOf(run, error),
        resumable: isResumable(run, error),
      };
    }
    const { stopReason } = run;
    if (stopReason && ending?.status !== 'completed')
      ending = { status: 'failed', failure: stopReason };
    ending = present(ending, 'ending');
    if (ending.status === 'failed' && !ending.resumable)
      await windDown(run, this.#children, ending.failure);
    return ending;
  }

  /** Commits the ending and releases the claim. False if news has come for a run about to wait. */
  async #commit(ending: Ending): Promise<boolean> {
    const run = this.#run;
    const body = { type: 'run_ended', ending } as const;
    if (ending.status === 'waiting') return run.writer.release(body, [...run.waitingOn.values()]);
    // A turn that has reached a limit needs its images if that is raised.
    const isOver = isFinal(ending) && (run.parent !== undefined || !isOutOfBudget(ending));
    if (isOver && (run.turn.mayHaveBlobs || run.media.hasSaved)) {
      // After the ending, so that a crash cannot lose them first; under the claim, so that they are
      // not the next turn's. If this fails, the session's next run clears them.
      run.writer.record(body);
      await run.writer.flush();
      await clearToolImages(run.setup.store.journal.blobs, run.state).catch(() => undefined);
      // The ending is stored, and stands. The next claim reads whatever is left in the inbox.
      await deliver(run.writer).catch(() => undefined);
      return true;
    }
    for (;;) {
      const guards = run.guards();
      if (await run.writer.release(body)) return true;
      await run.catchUpPast(guards);
    }
  }
}

/** Works until the run ends, and releases its claim. Throws only if the ending cannot be stored. */
export function drive(run: Run, children: SubagentSession): Promise<void> {
  return new Drive(run, children).toEnd();
}
