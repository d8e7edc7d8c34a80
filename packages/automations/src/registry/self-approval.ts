import { samePerson } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { Principal } from '@tollgate/types';
import { stepsOf, toolsOf } from '../definition/nodes.ts';
import type { Setup } from '../setup/setup.ts';
import type { Grant, Revision } from './state.ts';

// A grant stands for the approval of each action, so it must not come from whoever asks for them.

/** A manual run is asked for by whoever starts it. */
export function refuseOwnRun(name: string, grant: Grant, by: Principal): void {
  if (!samePerson(grant.by, by) || grant.operations.every(({ effect }) => effect === 'read'))
    return;
  const message = `${by.id} granted ${name}, so someone else must start it, or grant it again.`;
  throw new TollgateError('approver_not_qualified', message);
}

/** A scheduled run is asked for by whoever published it. */
export function refuseOwnSchedule({ tools }: Setup, revision: Revision, by: Principal): void {
  const { name, trigger, body } = revision.definition;
  if (trigger === 'manual' || !samePerson(revision.by, by)) return;
  const named = stepsOf(body).flatMap(toolsOf);
  if (named.every((tool) => tools.get(tool)?.entry.effect === 'read')) return;
  const message = `${by.id} published ${name}, which acts on a schedule, so someone else must grant it.`;
  throw new TollgateError('approver_not_qualified', message);
}
