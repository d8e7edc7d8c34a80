import { PortFailure } from './failure.ts';
import type { ExecutionSessions } from './session-factory.ts';

const ignore = async (): Promise<void> => undefined;

/** The sessions of an execution that has no conversation, and no child runner. */
export const unlinkedSessions: Pick<
  ExecutionSessions,
  'conversation' | 'contextAudit' | 'subagent'
> = {
  conversation: { loadRecent: async () => [], append: ignore },
  contextAudit: { snapshot: ignore, derivation: ignore, modelInvocation: ignore },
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
