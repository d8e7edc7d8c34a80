import type { Schema } from '@tollgate/toolset';
import type { RuntimeOptions } from '../setup/options.ts';
import { setUp } from '../setup/setup.ts';
import type { RunRequest } from './request.ts';
import type { OutputOf, RunResult } from './result.ts';
import { Runner } from './runner.ts';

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
