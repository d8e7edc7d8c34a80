import type { BindingResolver, RuntimeBinding } from '@tollgate/ports';
import { refusal } from '@tollgate/ports/internal';
import { RuntimeInstanceId, WorkspaceId } from '@tollgate/types';
import { parseOption } from '@tollgate/types/internal';
import { z } from 'zod';

/** A binding as it is written. The agent's and the definition's ids default to the instance's. */
export interface BindingOptions extends Partial<Omit<RuntimeBinding, 'model' | 'workspaceId'>> {
  /** The gateway's name for the model. */
  readonly model: string;
  /** The gateway's name for the workspace. With none, the agent has no workspace. */
  readonly workspaceId?: string;
}

const name = z.string('must be text').trim().min(1, 'must not be blank').max(200);

const Bindings = z.record(
  RuntimeInstanceId,
  z.strictObject({
    model: name,
    workspaceId: WorkspaceId.optional(),
    agentId: name.optional(),
    runtimeType: name.default('tollgate'),
    definitionId: name.optional(),
    definitionVersion: name.default('1'),
    definitionDigest: name.optional(),
    metadata: z.record(z.string(), z.string('must be text')).default({}),
  }),
);

/** Finds bindings in a fixed table, by runtime instance id. */
export function staticBindingResolver(
  bindings: Readonly<Record<string, BindingOptions>>,
): BindingResolver {
  const byId = new Map(Object.entries(parseOption(Bindings, bindings, 'BINDING_INVALID', [])));
  return {
    async resolve(operation, id) {
      operation.remaining();
      const binding = byId.get(id);
      if (!binding)
        throw refusal('not_found', 'BINDING_NOT_FOUND', 'This runtime instance has no binding.');
      const { agentId = id, definitionId = agentId } = binding;
      return { ...binding, agentId, definitionId };
    },
  };
}
