import { randomUUID } from 'node:crypto';
import type {
  DelegationLease,
  ExecutionLinks,
  ExecutionScope,
  ExecutionSessionFactory,
  ExecutionSessions,
} from '@tollgate/ports';
import { ConversationId, ExecutionId } from '@tollgate/types';
import type { Credential } from '@tollgate/types';
import type { Script } from '../../model/script.ts';
import { operation as anyOperation } from '../../operation.ts';

/** A factory under test, with an empty workspace and no conversations yet. */
export interface SessionFactorySubject {
  readonly factory: ExecutionSessionFactory;
  /** A caller's, who may use the conversations `first` and `second`. */
  readonly credential?: Credential;
  /** All that its trace and context audit sessions have stored, in order. */
  stored(): readonly object[] | Promise<readonly object[]>;
}

/** Makes a subject whose agent `main` has these instructions, and whose model plays this script. */
export type SessionFactoryMaker = (agent: {
  readonly instructions: string;
  readonly script: Script;
}) => Promise<SessionFactorySubject>;

export const INSTRUCTIONS = 'Be brief.';

export interface OpenExecution extends ExecutionSessions {
  readonly factory: ExecutionSessionFactory;
  readonly scope: ExecutionScope;
  readonly lease: DelegationLease;
  readonly operation: typeof anyOperation;
}

export function subjectOf(
  make: SessionFactoryMaker,
  script: Script = [],
): Promise<SessionFactorySubject> {
  return make({ instructions: INSTRUCTIONS, script });
}

/** Establishes a new execution and creates its sessions, as the runtime would. */
export async function open(
  { factory, credential }: SessionFactorySubject,
  { conversation, childRunner }: { conversation?: string } & Partial<ExecutionLinks> = {},
): Promise<OpenExecution> {
  const executionId = ExecutionId.parse(randomUUID());
  const operation: typeof anyOperation = (terms) => anyOperation({ executionId, ...terms });
  const scope = { agent: 'main', conversationId: ConversationId.optional().parse(conversation) };
  const lease = await factory.establishDelegation(operation(), scope, credential);
  const links = { lease, childRunner, instructions: INSTRUCTIONS };
  const sessions = await factory.create(operation(), scope, links);
  return { ...sessions, factory, scope, lease, operation };
}
