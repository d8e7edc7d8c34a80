import type { Journal } from '@tollgate/ports';
import { createRuntime } from '@tollgate/runtime';
import type { Runtime, RuntimeOptions, Tool } from '@tollgate/runtime';
import type { Fault, JournalWrite, ScriptedModel } from '@tollgate/testing';
import { TollgateError } from '@tollgate/types';
import { checkCode } from '../checker/codes.ts';
import { randomModel } from './model.ts';
import { policyOf } from './policy.ts';
import { SimulatedProcess } from './process.ts';
import type { Reply } from './process.ts';
import type { World } from './world.ts';

/** Two workers compete for the session. People use those, or a process of their own. */
export type Seat = 'worker' | 'rival' | 'office';

/** Changes a runtime from outside, in order to plant a bug in it. */
export interface Tampering {
  readonly options?: (options: RuntimeOptions & { readonly journal: Journal }) => RuntimeOptions;
  readonly runtime?: (runtime: Runtime) => Runtime;
}

interface Parts {
  readonly journal: Journal;
  readonly tools: readonly Tool[];
  readonly faultOf: (process: SimulatedProcess, write: JournalWrite) => Fault | undefined;
  readonly beforeWrite: () => Promise<void> | undefined;
  readonly tamper: Tampering | undefined;
}

/** The processes of one trial. One that has died is replaced when it is next needed. */
export class Cluster {
  readonly model: ScriptedModel;
  readonly #world: World;
  readonly #parts: Parts;
  readonly #seats = new Map<Seat, SimulatedProcess>();

  constructor(world: World, parts: Parts) {
    this.model = randomModel(world);
    this.#world = world;
    this.#parts = parts;
  }

  at(seat: Seat): SimulatedProcess {
    const seated = this.#seats.get(seat);
    if (seated && !seated.isDead) return seated;
    const started = new SimulatedProcess(this.#world, {
      ...this.#parts,
      createRuntime: (journal) => this.#createRuntime(journal),
    });
    this.#seats.set(seat, started);
    return started;
  }

  /** Uses a runtime as an application would. Gives nothing if that failed, or its process died. */
  async use<Value>(
    seat: Seat,
    what: string,
    work: (runtime: Runtime) => Promise<Value>,
  ): Promise<{ readonly value: Value } | undefined> {
    const process = this.at(seat);
    this.#world.log?.(`${process.name}: ${what}`);
    const reply: Reply<Value> = await process.call(work);
    if (!reply || 'value' in reply) return reply;
    const { error } = reply;
    const code = error instanceof TollgateError ? error.code : 'no code';
    this.#world.log?.(`${process.name}: ${what} fails with ${code}`);
    this.noteCode(code, error instanceof Error ? error.stack : undefined);
    return undefined;
  }

  /** As an engine would. It also finds what a sender who then died left in an inbox. */
  async sweep(seat: Seat = 'worker'): Promise<void> {
    await this.use(seat, 'sweep', async (runtime) => {
      for await (const sessionId of runtime.due()) await runtime.advance(sessionId);
    });
  }

  noteCode(code: string, message = ''): void {
    const world = this.#world;
    if (code === 'session_busy') world.count('runs refused as busy');
    if (code === 'request_conflict') world.count('answers that lost a race');
    checkCode(world.ledger, code, message);
  }

  #createRuntime(journal: Journal): Runtime {
    const world = this.#world;
    const { scenario } = world;
    const { tools, tamper } = this.#parts;
    const options = {
      journal,
      tools,
      model: this.model,
      policy: policyOf(world),
      agents: scenario.tools.includes('delegate') ? { helper: {} } : undefined,
      limits: {
        contextWindowTokens: scenario.hasSmallWindow ? 1000 : 128_000,
        maxToolCalls: scenario.maxToolCalls,
        maxDelegationDepth: 2,
      },
      newId: () => world.newId(),
    };
    const runtime = createRuntime(tamper?.options?.(options) ?? options);
    return tamper?.runtime?.(runtime) ?? runtime;
  }
}
