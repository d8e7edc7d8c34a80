import type { Schema } from '@tollgate/toolset';
import type { RunRequest } from '../agent/request.ts';
import type { OutputOf, RunResult } from '../runner/result.ts';
import { Runner } from '../runner/runner.ts';
import type { RuntimeOptions } from './options.ts';
import { setUp } from './setup.ts';

/** Runs requests, and does nothing else. `createRuntime` adds answers, steering and proof. */
export class RuntimeRunner {
  readonly #runner: Runner;

  constructor(options: RuntimeOptions) {
    this.#runner = new Runner(setUp(options));
  }

  /** Freezes the request, runs preflight, checks abort, records the user's event, drives the flow. */
  run<Output extends Schema | undefined = undefined>(
    request: RunRequest<Output>,
  ): Promise<RunResult<OutputOf<Output>>> {
    return this.#runner.run(request) as Promise<RunResult<OutputOf<Output>>>;
  }

  /** Aborts the runs in progress, and closes the journal and the models. */
  close(): Promise<void> {
    return this.#runner.close();
  }
}
