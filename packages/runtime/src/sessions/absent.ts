import { PortFailure } from '@tollgate/ports';
import type {
  ContextAuditSession,
  ConversationSession,
  ModelSession,
  SubagentSession,
  TraceSession,
  WorkspaceSession,
} from '@tollgate/ports';

// What stands in for an adapter that was not given: it does nothing, or says what is missing.

const ignore = async (): Promise<void> => undefined;

const unavailable = (code: string, message: string) => async (): Promise<never> => {
  throw new PortFailure({ kind: 'unavailable', code, message, commit: 'not_committed' });
};

export const NO_MODEL_MESSAGE = 'No model is set: pass `model` to createRuntime.';

export const noConversation: ConversationSession = { loadRecent: async () => [], append: ignore };

export const noContextAudit: ContextAuditSession = {
  snapshot: ignore,
  derivation: ignore,
  modelInvocation: ignore,
};

export const noTrace: TraceSession = { append: ignore };

export const noModel: ModelSession = {
  name: 'none',
  generate: unavailable('model_not_configured', NO_MODEL_MESSAGE),
};

export const noSubagent: SubagentSession = {
  execute: unavailable(
    'SUBAGENT_LINK_NOT_CONFIGURED',
    'No child runner is linked to this execution.',
  ),
};

const refuse = unavailable('workspace_not_configured', 'This agent has no workspace.');

export const noWorkspace: WorkspaceSession = {
  describe: refuse,
  resolve: refuse,
  read: refuse,
  write: refuse,
  list: refuse,
  execute: refuse,
};
