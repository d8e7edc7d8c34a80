import '@tollgate/types/internal/bundled-require';
import { randomUUID } from 'node:crypto';
import { ScheduleAlreadyRunning } from '@temporalio/client';
import type { Client, IntervalSpec } from '@temporalio/client';

const CALL_TIMEOUT_MS = 5000;
const SCHEDULE_TIMEOUT_MS = 30_000;
/** How long a worker that dies while it decides a workflow's next step can hold that workflow up. */
const WORKFLOW_TASK_TIMEOUT = '4s';

/** Starts the workflows of one task queue. */
export class Starter {
  readonly #client: Client;
  readonly #taskQueue: string;

  constructor(client: Client, taskQueue: string) {
    this.#client = client;
    this.#taskQueue = taskQueue;
  }

  /** Has some worker run what is due. The workflow's id is random, and it has no arguments. */
  async run(): Promise<void> {
    await this.#client.withDeadline(Date.now() + CALL_TIMEOUT_MS, () =>
      this.#client.workflow.start('run', {
        workflowId: `${this.#taskQueue}/run/${randomUUID()}`,
        taskQueue: this.#taskQueue,
        workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
      }),
    );
  }

  /** Has Temporal start a workflow at an interval. A schedule that an operator paused stays paused. */
  async schedule(workflowType: 'sweep' | 'tick', interval: IntervalSpec): Promise<void> {
    const taskQueue = this.#taskQueue;
    const scheduleId = `${taskQueue}/${workflowType}`;
    const spec = { intervals: [interval] };
    const terms = {
      spec,
      action: {
        type: 'startWorkflow',
        workflowType,
        workflowId: scheduleId,
        workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
        taskQueue,
      },
      // Each reads from the journal what is to be done, so those that were missed need no replay.
      policies: { overlap: 'SKIP', catchupWindow: '1m' },
    } as const;
    const { schedule } = this.#client;
    await this.#client.withDeadline(Date.now() + SCHEDULE_TIMEOUT_MS, async () => {
      try {
        await schedule.create({ scheduleId, ...terms, state: { triggerImmediately: true } });
      } catch (error) {
        if (!(error instanceof ScheduleAlreadyRunning)) throw error;
        await schedule.getHandle(scheduleId).update(({ state }) => ({ ...terms, state }));
      }
    });
  }
}
