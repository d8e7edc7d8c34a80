import { PortFailure } from '@tollgate/ports';
import type {
  DelegationLease,
  ExecutionSessionFactory,
  ModelSession,
  OperationContext,
  ResourceSession,
  WorkspaceSession,
} from '@tollgate/ports';
import { InteractionBroker, unlinkedSessions } from '@tollgate/ports/internal';
import { sha256 } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import { NO_MODEL_MESSAGE } from '../agent/agent.ts';
import type { Agent } from '../agent/agent.ts';
import { noTrace } from '../agent/facilities.ts';
import { present } from '../state/call.ts';
import type { RuntimeOptions } from './options.ts';

const GUIDE = 'AGENTS.md';
const MAX_GUIDE_BYTES = 64 * 1024;

function refuse(kind: PortFailure['kind'], code: string, message: string): never {
  throw new PortFailure({ kind, code, message, commit: 'not_committed' });
}

// What stands in for an adapter that was not given: it says what is missing.

const noModel: ModelSession = {
  name: 'none',
  generate: async () => refuse('unavailable', 'model_not_configured', NO_MODEL_MESSAGE),
};

/** The workspace has no such file, or keeps it from agents. */
const isWithheld = (error: unknown): boolean =>
  error instanceof PortFailure &&
  (['not_found', 'forbidden', 'invalid'].includes(error.kind) ||
    error.code === 'workspace_not_configured');

function decode(bytes: Uint8Array, isCut: boolean): string {
  try {
    // As a stream, it drops a character that the limit has cut in two.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: isCut });
  } catch (cause) {
    const message = `The workspace's ${GUIDE} is not UTF-8 text; save it with that encoding.`;
    throw new TollgateError('instructions_invalid', message, { cause });
  }
}

async function readGuide(
  operation: OperationContext,
  workspace: WorkspaceSession,
): Promise<string> {
  try {
    const request = { path: GUIDE, maxBytes: MAX_GUIDE_BYTES };
    const { bytes, sizeBytes } = await workspace.read(operation, request);
    const isCut = sizeBytes > bytes.length;
    const text = decode(bytes, isCut).replace(/\r\n?/g, '\n').trim();
    if (text === '') return '';
    const rest = isCut ? '\n\n[It is cut here; read the file for the rest.]' : '';
    return `The workspace's ${GUIDE} says:\n\n${text}${rest}`;
  } catch (error) {
    if (isWithheld(error)) return '';
    throw error;
  }
}

/** An agent's own instructions, and then the workspace's AGENTS.md as it is when a run begins. */
function localResources(agent: Agent, workspace: WorkspaceSession | undefined): ResourceSession {
  return {
    async load(operation) {
      const parts = [agent.instructions, workspace && (await readGuide(operation, workspace))];
      const instructions = parts.filter(Boolean).join('\n\n');
      return { instructions, digest: `${agent.name}@${sha256(instructions).slice(0, 16)}` };
    },
  };
}

const leaseRefOf = ({ executionId }: OperationContext): string => `local:${executionId}`;

function checkLease(operation: OperationContext, { leaseRef }: DelegationLease): void {
  if (leaseRef === leaseRefOf(operation)) return;
  if (leaseRef.startsWith('local:'))
    refuse(
      'forbidden',
      'DELEGATION_EXECUTION_MISMATCH',
      'This lease belongs to another execution.',
    );
  refuse('invalid', 'DELEGATION_REFERENCE_INVALID', 'This is not a local lease.');
}

/** Sessions made of this process's own adapters. No rights are borrowed, so a lease never expires. */
export function localSessionFactory(
  agents: ReadonlyMap<string, Agent>,
  options: Pick<RuntimeOptions, 'workspace' | 'readsAgentsFile' | 'trace' | 'conversations'>,
): ExecutionSessionFactory {
  const {
    workspace: source = unlinkedSessions.workspace,
    readsAgentsFile = true,
    conversations,
  } = options;
  const interaction = new InteractionBroker();
  return {
    async establishDelegation(operation) {
      const leaseRef = leaseRefOf(operation);
      return { leaseRef, expiresAtSeconds: Number.MAX_SAFE_INTEGER, revision: 1 };
    },
    async create(operation, place, { lease, childRunner, rootSessionId }) {
      checkLease(operation, lease);
      const { agent: name, conversationId } = place;
      const agent = present(agents.get(name), `agent ${name}`);
      const linked = conversationId === undefined ? undefined : conversations?.(conversationId);
      const workspace =
        typeof source === 'function' ? await source(present(rootSessionId, 'session')) : source;
      return {
        model: agent.model ?? noModel,
        workspace,
        trace: options.trace ?? noTrace,
        interaction,
        subagent: childRunner ?? unlinkedSessions.subagent,
        conversation: linked?.conversation ?? unlinkedSessions.conversation,
        contextAudit: linked?.contextAudit ?? unlinkedSessions.contextAudit,
        resources: localResources(agent, readsAgentsFile ? workspace : undefined),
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
