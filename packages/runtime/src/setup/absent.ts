import { PortFailure } from '@tollgate/ports';
import type { ModelSession, WorkspaceSession } from '@tollgate/ports';
import { NO_MODEL_MESSAGE } from '../agent/agent.ts';

// What stands in for an adapter that was not given: it says what is missing.

const unavailable = (code: string, message: string) => async (): Promise<never> => {
  throw new PortFailure({ kind: 'unavailable', code, message, commit: 'not_committed' });
};

export const noModel: ModelSession = {
  name: 'none',
  generate: unavailable('model_not_configured', NO_MODEL_MESSAGE),
};

const refuse = unavailable('workspace_not_configured', 'This agent has no workspace.');

export const noWorkspace: WorkspaceSession = {
  describe: refuse,
  resolve: refuse,
  runsUnsandboxed: refuse,
  read: refuse,
  write: refuse,
  list: refuse,
  execute: refuse,
};
