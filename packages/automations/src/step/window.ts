import { BYTES_PER_TOKEN, COMPACT_AT, DEFAULT_WINDOW_TOKENS } from '@tollgate/types/internal';
import type { Step } from '../definition/checked.ts';
import type { Bound } from '../run/bindings.ts';
import type { Ledger } from '../run/ledger.ts';
import { toolsFor } from '../setup.ts';
import { assignmentOf } from './assignment.ts';

/** What a request's text may have. */
const MAX_ASSIGNMENT_BYTES = 4 * 1024 * 1024;

/** Whether the whole assignment, with the role and the tools, leaves the model room to work. */
export function fitsWindow({ setup, run }: Ledger, step: Step, { inputs }: Bound): boolean {
  if (step.type === 'tool') return true;
  const { contextWindowTokens = DEFAULT_WINDOW_TOKENS } = setup.options.limits ?? {};
  const assignment = assignmentOf(run.terms.definition.objective, step, inputs);
  const tools = toolsFor(setup, step).map(({ entry }) => [
    entry.name,
    entry.description,
    entry.schema.jsonSchema,
  ]);
  const bytes = Buffer.byteLength(assignment + step.role + JSON.stringify(tools));
  // An assignment has no history to compact.
  const roomBytes = contextWindowTokens * COMPACT_AT * BYTES_PER_TOKEN;
  return bytes <= Math.min(roomBytes, MAX_ASSIGNMENT_BYTES);
}
