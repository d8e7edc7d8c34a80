import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { PortFailure } from '@tollgate/ports';

/** One thing that every adapter of a port must do. It throws if the adapter does not. */
export interface ContractCase<Port> {
  readonly name: string;
  run(port: Port): Promise<void>;
}

/** The bound is only a guard against hangs. */
export async function eventually(holds: () => boolean): Promise<void> {
  for (let waitedMs = 0; !holds(); waitedMs += 5) {
    assert.ok(waitedMs < 10_000, 'the listener was never called');
    await sleep(5);
  }
}

type FailureFields = Partial<Pick<PortFailure, 'code' | 'kind' | 'retryable'>>;

/** Asserts that the work fails as a `PortFailure` with these fields, having changed nothing. */
export async function assertFails(work: Promise<unknown>, expected: FailureFields): Promise<void> {
  await assert.rejects(work, PortFailure);
  await assert.rejects(work, { commit: 'not_committed', ...expected });
}
