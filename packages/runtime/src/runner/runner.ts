import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { sha256 } from '@tollgate/toolset/internal';
import type { Infer, Schema } from '@tollgate/toolset';
import { InvocationId, RunId, SessionId, TollgateError, TurnId } from '@tollgate/types';
import { messageOf, OptionError } from '@tollgate/types/internal';
import type { Failure } from '@tollgate/types';
import type { Stamp } from '../journal/session-writer.ts';
import { readAttachments } from '../media/attachments.ts';
import { NO_MODEL_MESSAGE } from '../sessions/absent.ts';
import { MAIN_AGENT } from '../setup/agents.ts';
import type { RuntimeOptions } from '../setup/options.ts';
import { setUp } from '../setup/setup.ts';
import type { Setup } from '../setup/setup.ts';
import type { Invocation } from './begin.ts';
import { drainingFailure } from './context.ts';
import { invoke } from './invoke.ts';
import type { Circumstances } from './invoke.ts';
import { checkRequest, isResume } from './request.ts';
import type { RunRequest } from './request.ts';
import { unrecordedFailure } from './result.ts';
import type { RunResult } from './result.ts';
import { submit } from './submit.ts';
import type { Submission } from './submit.ts';

const ON_WAITING_TIMEOUT_MS = 10_000;

type Checked = Pick<Invocation, 'request' | 'output' | 'attached'>;
type Hooks = Pick<Circumstances, 'listener' | 'precondition'>;

/** The type of a request's structured answer. */
export type OutputOf<Output> = Output extends Schema ? Infer<Output> : unknown;

/** The request's ids, minted where it has none that is valid. */
export function idsOf(
  { newId }: Setup,
  request: RunRequest,
): { readonly sessionId: SessionId; readonly stamp: Stamp } {
  const invocationId = InvocationId.safeParse(request.invocationId).data;
  // A repeated invocation must find its session again, even if it names none.
  const newSessionId = (): string =>
    invocationId ? sha256(`session of ${invocationId}`).slice(0, 20) : newId();
  return {
    sessionId: SessionId.safeParse(request.sessionId).data ?? (newSessionId() as SessionId),
    stamp: {
      invocationId: invocationId ?? (newId() as InvocationId),
      runId: RunId.safeParse(request.runId).data ?? (newId() as RunId),
      turnId: TurnId.safeParse(request.turnId).data ?? (newId() as TurnId),
      branch: request.branch,
    },
  };
}

async function notify({ onWaiting }: Setup, { waiting, events }: RunResult): Promise<void> {
  if (!onWaiting || waiting.length === 0 || events.length === 0) return;
  const done = new AbortController();
  try {
    await Promise.race([onWaiting(waiting), sleep(ON_WAITING_TIMEOUT_MS, undefined, done)]);
  } catch {
    // What it threw may hold a webhook's address, so it is not repeated here.
    process.emitWarning(
      'The onWaiting callback failed. The requests are still open.',
      'TollgateWarning',
    );
  } finally {
    done.abort();
  }
}

/** Runs requests on a setup, and knows which are in progress. */
export class Runner {
  readonly #setup: Setup;
  readonly #closing = new AbortController();
  readonly #running = new Set<Promise<unknown>>();

  constructor(setup: Setup) {
    this.#setup = setup;
    setMaxListeners(0, this.#closing.signal);
  }

  /** Aborts when the runtime closes. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  async run(request: RunRequest, hooks: Hooks = {}): Promise<RunResult> {
    if (this.#setup.draining.signal.aborted) throw drainingFailure();
    const result = await this.#track(() => this.#run(request, hooks));
    await notify(this.#setup, result);
    return result;
  }

  submit(given: RunRequest): Promise<Submission> {
    return this.#track(async () => {
      const checked = await this.#preflight(given);
      if (isResume(checked.request) || checked.request.voiceAudio) {
        const problem = 'a submission needs a message, and no voiceAudio, which is never stored.';
        throw new OptionError('request_invalid', ['text'], problem);
      }
      if (checked.request.abortSignal) {
        const problem = 'a submission outlives its caller; cancel the session instead.';
        throw new OptionError('request_invalid', ['abortSignal'], problem);
      }
      const fault = await checked.output?.fault();
      if (fault !== undefined) throw new OptionError('schema_invalid', ['output'], fault);
      const { sessionId, stamp } = idsOf(this.#setup, checked.request as RunRequest);
      return submit(this.#setup, sessionId, { ...checked, stamp, agent: MAIN_AGENT });
    });
  }

  /** Lets each run finish its step, and pause. */
  async drain(): Promise<void> {
    this.#setup.draining.abort();
    await Promise.allSettled(this.#running);
  }

  /** Aborts the runs in progress, and waits for them to record that. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#running);
    const { agents, store } = this.#setup;
    const models = new Set([...agents.values()].map(({ model }) => model));
    await Promise.all([
      store.journal.close(),
      ...[...models].map(async (model) => model?.close?.()),
    ]);
  }

  async #track<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#closing.signal.aborted)
      throw new TollgateError('runtime_closed', 'This runtime is closed. Create another.');
    const running = work();
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  async #preflight(given: RunRequest): Promise<Checked> {
    const checked = checkRequest(given);
    if (!this.#setup.hasModel) throw new TollgateError('model_not_configured', NO_MODEL_MESSAGE);
    const attached = await readAttachments(checked.request);
    await this.#setup.preflight?.(checked.request as RunRequest);
    return { ...checked, attached };
  }

  async #run(given: RunRequest, hooks: Hooks): Promise<RunResult> {
    const setup = this.#setup;
    const startedAt = setup.now();
    const refuse = (request: RunRequest, failure: Failure): RunResult => {
      const { sessionId, stamp } = idsOf(setup, request);
      return unrecordedFailure(sessionId, stamp, failure, { startedAt, finishedAt: setup.now() });
    };

    let checked: Checked;
    try {
      checked = await this.#preflight(given);
    } catch (error) {
      const code = error instanceof TollgateError ? error.code : undefined;
      return refuse({ ...given }, { class: 'preflight', code, message: messageOf(error) });
    }
    const request = checked.request as RunRequest;
    const { abortSignal } = request;
    if (abortSignal?.aborted)
      return refuse(request, { class: 'aborted', message: 'The run was aborted before it began.' });

    const { sessionId, stamp } = idsOf(setup, request);
    const signals = [this.#closing.signal, ...(abortSignal ? [abortSignal] : [])];
    const { result } = await invoke(
      setup,
      sessionId,
      { ...checked, stamp, agent: MAIN_AGENT },
      { startedAt, signals, ...hooks },
    );
    return result;
  }
}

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
