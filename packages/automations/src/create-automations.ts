import { drainingFailure, isInterruption, Outage, sessionsUnder } from '@tollgate/runtime/internal';
import type { SessionId } from '@tollgate/types';
import { codeOf } from '@tollgate/types/internal';
import type { Automations } from './automations.ts';
import { checkDefinition } from './definition/check.ts';
import { timeAfter } from './definition/times.ts';
import { findRun, loadRun } from './ledger/ledger.ts';
import { summaryOf, viewOf } from './ledger/view.ts';
import { readEach } from './registry/records.ts';
import * as registry from './registry/registry.ts';
import { originOf, RUNS, STEPS } from './registry/session-ids.ts';
import { execute } from './run/execute.ts';
import { deleteFinished } from './run/expiry.ts';
import { isOnHold } from './run/hold.ts';
import { removeIfEnded, sweep, tidyUp } from './run/leftovers.ts';
import { followRun, listRuns } from './run/reading.ts';
import { start } from './run/start.ts';
import { fire, tick } from './schedule/fire.ts';
import { Acting, Expiring, Firing, Granting, Page, parseRequest } from './setup/requests.ts';
import { setUp } from './setup/setup.ts';
import type { AutomationOptions, Setup } from './setup/setup.ts';
import type { AutomationSummary, RunView } from './setup/shapes.ts';

async function describe(setup: Setup, name: string): Promise<AutomationSummary> {
  const known = await registry.readRegistry(setup, name);
  const latest = registry.latestOf(known, name);
  const { trigger } = latest.definition;
  const grant = known.grants.get(latest.revision);
  const nextAt = grant && trigger !== 'manual' ? timeAfter(trigger, setup.now()) : undefined;
  return structuredClone({ name, ...latest, grant, nextAt });
}

/** Makes automations that run on these tools, this model and this journal, under this policy. */
export function createAutomations(options: AutomationOptions): Automations {
  const setup = setUp(options);
  const executing = new Set<Promise<unknown>>();

  async function resume(runId: string): Promise<RunView> {
    if (setup.isDraining) throw drainingFailure();
    const execution = execute(setup, runId);
    executing.add(execution);
    return viewOf(await execution.finally(() => executing.delete(execution)));
  }

  async function advance(sessionId: string): Promise<boolean> {
    const isStep = sessionId.startsWith(STEPS);
    const runId = isStep ? originOf(sessionId).runId : sessionId;
    try {
      if (await findRun(setup, runId)) await resume(runId);
      if (isStep) await removeIfEnded(setup, sessionId as SessionId);
      return true;
    } catch (error) {
      const code = codeOf(error) ?? '';
      if (isInterruption(code) || code === 'journal_on_hold') return false;
      throw error;
    }
  }

  return {
    check: (definition) => checkDefinition(setup, definition),
    async publish(definition, given) {
      const { by } = parseRequest(Acting, given);
      return registry.publish(setup, await checkDefinition(setup, definition), by);
    },
    grant: async (name, given) => registry.grant(setup, name, parseRequest(Granting, given)),
    revoke: async (name, given) => registry.revoke(setup, name, parseRequest(Acting, given).by),
    get: (name) => describe(setup, name),
    async list() {
      const names = await registry.automationNames(setup);
      return readEach(setup, names, (name) => describe(setup, name));
    },

    run: async (name, given) => resume(await start(setup, name, given)),
    async start(name, given) {
      const runId = await start(setup, name, given);
      return summaryOf(await loadRun(setup, runId));
    },
    resume,
    async cancel(runId, given) {
      parseRequest(Acting, given);
      if (summaryOf(await loadRun(setup, runId)).status === 'running')
        await setup.records.cancel(runId, given);
      await tidyUp(setup, await loadRun(setup, runId));
    },
    runs: async (name, page = {}) => listRuns(setup, name, parseRequest(Page, page)),
    show: async (runId) => viewOf(await loadRun(setup, runId), await setup.records.receipts(runId)),
    follow: (runId, { signal } = {}) => followRun(setup, runId, signal),

    async fire(name, scheduledAt) {
      parseRequest(Firing, { scheduledAt });
      return summaryOf(await loadRun(setup, await fire(setup, name, scheduledAt)));
    },
    tick: () => tick(setup),
    async *due() {
      if (await isOnHold(setup)) return;
      // A run with an unknown outcome is listed as waiting, even if it has yet to end.
      for (const filter of [{ status: 'active' }, { status: 'waiting', due: true }] as const)
        for await (const { sessionId, held } of sessionsUnder(setup.journal, RUNS, filter))
          if (!held) yield sessionId;
    },
    advance,
    sweep: () => sweep(setup),
    deleteFinished: async (given) => deleteFinished(setup, parseRequest(Expiring, given)),
    async drain() {
      setup.isDraining = true;
      await Outage.of(setup.journal).hurry(Promise.allSettled(executing));
      await setup.records.drain();
    },
  };
}
