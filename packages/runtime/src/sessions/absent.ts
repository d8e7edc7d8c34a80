import { PortFailure } from '@tollgate/ports';
import type { ModelSession, TraceSession, WorkspaceSession } from '@tollgate/ports';

// What stands in for an adapter that was not given: it does nothing, or says what is missing.

const ignore = async (): Promise<void> => undefined;

const unavailable = (code: string, message: string) => async (): Promise<never> => {
  throw new PortFailure({ kind: 'unavailable', code, message, commit: 'not_committed' });
};

export const NO_MODEL_MESSAGE = 'No model is set: pass `model` to createRuntime.';

export const noTrace: TraceSession = { append: ignore };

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
