import { PortFailure } from './failure.ts';
import type { ExecutionSessions } from './session-factory.ts';

const ignore = async (): Promise<void> => undefined;

async function noWorkspace(): Promise<never> {
  throw new PortFailure({
    kind: 'unavailable',
    code: 'workspace_not_configured',
    message: 'This agent has no workspace.',
    commit: 'not_committed',
  });
}

/** The sessions of an execution that has no conversation, no workspace and no child runner. */
export const unlinkedSessions: Pick<
  ExecutionSessions,
  'conversation' | 'contextAudit' | 'workspace' | 'subagent'
> = {
  conversation: { loadRecent: async () => [], append: ignore },
  contextAudit: { snapshot: ignore, derivation: ignore, modelInvocation: ignore },
  workspace: {
    describe: noWorkspace,
    resolve: noWorkspace,
    runsUnsandboxed: noWorkspace,
    read: noWorkspace,
    write: noWorkspace,
    list: noWorkspace,
    execute: noWorkspace,
  },
  subagent: {
    async execute() {
      throw new PortFailure({
        kind: 'unavailable',
        code: 'SUBAGENT_LINK_NOT_CONFIGURED',
        message: 'No child runner is linked to this execution.',
        commit: 'not_committed',
      });
    },
  },
};
