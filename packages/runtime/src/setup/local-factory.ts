import { PortFailure } from '@tollgate/ports';
import type {
  DelegationLease,
  ExecutionSessionFactory,
  ModelSession,
  OperationContext,
  WorkspaceSession,
} from '@tollgate/ports';
import { InteractionBroker, unlinkedSessions } from '@tollgate/ports/internal';
import { NO_MODEL_MESSAGE } from '../agent/agent.ts';
import type { Agent } from '../agent/agent.ts';
import { noTrace } from '../agent/facilities.ts';
import { present } from '../state/call.ts';
import { localResources } from './local-resources.ts';
import type { RuntimeOptions } from './setup.ts';

// What stands in for an adapter that was not given: it says what is missing.

const unavailable = (code: string, message: string) => async (): Promise<never> => {
  throw new PortFailure({ kind: 'unavailable', code, message, commit: 'not_committed' });
};

const noModel: ModelSession = {
  name: 'none',
  generate: unavailable('model_not_configured', NO_MODEL_MESSAGE),
};

const refuse = unavailable('workspace_not_configured', 'This agent has no workspace.');

const noWorkspace: WorkspaceSession = {
  describe: refuse,
  resolve: refuse,
  runsUnsandboxed: refuse,
  read: refuse,
  write: refuse,
  list: refuse,
  execute: refuse,
};

const leaseRefOf = ({ executionId }: OperationContext): string => `local:${executionId}`;

function checkLease(operation: OperationContext, { leaseRef }: DelegationLease): void {
  if (leaseRef === leaseRefOf(operation)) return;
  if (!leaseRef.startsWith('local:')) {
    throw new PortFailure({
      kind: 'invalid',
      code: 'DELEGATION_REFERENCE_INVALID',
      message: 'This is not a local lease.',
      commit: 'not_committed',
    });
  }
  const message = 'This lease belongs to another execution.';
  throw new PortFailure({
    kind: 'forbidden',
    code: 'DELEGATION_EXECUTION_MISMATCH',
    message,
    commit: 'not_committed',
  });
}

/** Sessions made of this process's own adapters. No rights are borrowed, so a lease never expires. */
export function localSessionFactory(
  agents: ReadonlyMap<string, Agent>,
  {
    workspace: source = noWorkspace,
    readsAgentsFile = true,
    trace = noTrace,
    conversations,
  }: Pick<RuntimeOptions, 'workspace' | 'readsAgentsFile' | 'trace' | 'conversations'>,
): ExecutionSessionFactory {
  const interaction = new InteractionBroker();
  return {
    async establishDelegation(operation) {
      return {
        leaseRef: leaseRefOf(operation),
        expiresAtSeconds: Number.MAX_SAFE_INTEGER,
        revision: 1,
      };
    },
    async create(operation, { agent, conversationId }, { lease, childRunner, rootSessionId }) {
      checkLease(operation, lease);
      const { model = noModel, instructions } = present(agents.get(agent), `agent ${agent}`);
      const linked = conversationId === undefined ? undefined : conversations?.(conversationId);
      const workspace =
        typeof source === 'function' ? await source(present(rootSessionId, 'session')) : source;
      return {
        model,
        workspace,
        trace,
        interaction,
        subagent: childRunner ?? unlinkedSessions.subagent,
        conversation: linked?.conversation ?? unlinkedSessions.conversation,
        contextAudit: linked?.contextAudit ?? unlinkedSessions.contextAudit,
        resources: localResources(
          { name: agent, instructions },
          readsAgentsFile ? workspace : noWorkspace,
        ),
      };
    },
    async submitInput(operation, input) {
      operation.remaining();
      interaction.submit(input);
    },
    async renewDelegation(operation, lease) {
      checkLease(operation, lease);
      return { ...lease, revision: lease.revision + 1 };
    },
    async revokeDelegation(operation, lease) {
      checkLease(operation, lease);
      interaction.forget(operation.executionId);
    },
  };
}
