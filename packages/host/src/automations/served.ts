import type { Automations } from '@tollgate/automations';
import type { Advancer, WorkspaceSession } from '@tollgate/ports';
import { DEFAULT_TENANT } from '@tollgate/types/internal';
import type { Composed } from '../compose.ts';
import type { HostOptions } from '../options.ts';
import { sparingUnowned } from './unowned.ts';

/** A service's automations. They work in the default tenant's files, and reach no other's. */
export async function servedAutomations(
  { options }: Composed,
  workspaceOf: (tenant: string) => Promise<WorkspaceSession>,
  host: HostOptions,
): Promise<Automations> {
  const { createAutomations } = await import('@tollgate/automations');
  const workspace = (): Promise<WorkspaceSession> => workspaceOf(DEFAULT_TENANT);
  const { onWarning } = host;
  const origin = { ...options.origin, tenant: DEFAULT_TENANT };
  return sparingUnowned(createAutomations({ ...options, origin, workspace, onWarning }), host);
}

/** What to hand an engine, so that it also runs automations and keeps their schedules. */
export function withAutomations(served: Advancer, automations: Advancer): Advancer {
  return {
    // Each has nothing to do in a session of the other's.
    advance: async (sessionId) =>
      (await served.advance(sessionId)) && automations.advance(sessionId),
    async *due() {
      yield* served.due();
      yield* automations.due();
    },
    tick: async () => automations.tick?.(),
  };
}
