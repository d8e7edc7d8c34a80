import { defineTool, toolFailure } from '@tollgate/toolset';
import type { HandlerContext, ToolReport } from '@tollgate/toolset';
import { z } from 'zod';
import { serviceOf } from '../services.ts';
import { ABSENT, applyChange, hashOf, reconcileChange, stateOf, UNREADABLE } from './change.ts';
import { counted, shownPath } from './text.ts';
import { canBeSeen, MAX_SEEN_BYTES } from './sighting.ts';

const EMPTY = hashOf(new Uint8Array());

/** Follows the state of a file in an approval's basis, if the approver could not be shown it. */
const NOT_SHOWN = ', not shown';

interface Approval {
  readonly state: string;
  readonly wasShown: boolean;
}

const ADVICE =
  'Read all of it with read_file, and then write it, keeping what should stay. To change a part, or a file that you cannot be shown whole, use edit_file. Or write to a new path.';

/** An approver is shown what a write replaces only if that is text, and not too long. */
async function basisOf(call: HandlerContext, path: string): Promise<string> {
  const workspace = serviceOf(call, 'workspace');
  const file = await workspace.read(path, { maxBytes: MAX_SEEN_BYTES }).catch(() => undefined);
  if (file && canBeSeen(file)) return hashOf(file.bytes);
  const state = await stateOf(workspace, path);
  return state === ABSENT ? state : state + NOT_SHOWN;
}

/** The state that a person approved the call for, if one did, and whether they were shown it. */
function approvalOf({ basis, workspace }: HandlerContext): Approval | undefined {
  if (basis === undefined || basis.startsWith(UNREADABLE)) return undefined;
  const state = basis.replace(NOT_SHOWN, '');
  const isBlank = state === ABSENT || state === EMPTY;
  return { state, wasShown: isBlank || (state === basis && !workspace?.isRemote) };
}

/** What the file must be for the write to lose nothing unseen, the likeliest last. */
function replaceable(call: HandlerContext): string[] {
  const known = [ABSENT, ...(call.history?.versionsSeen(call.footprint.writes.join()) ?? [])];
  const approval = approvalOf(call);
  if (!approval) return known;
  // An approval holds for one version alone, whatever the model has seen.
  return approval.wasShown || known.includes(approval.state) ? [approval.state] : [];
}

function refusal(code: 'file_changed' | 'file_not_read', problem: string): ToolReport {
  return toolFailure(`${problem}, so nothing was written.`, {
    code,
    followUp: ADVICE,
    outcome: 'not_happened',
  });
}

function unseen(call: HandlerContext, isOvertaken: boolean): ToolReport {
  const approval = approvalOf(call);
  if (replaceable(call).length === 0)
    return refusal(
      'file_not_read',
      'Neither you nor the approver was shown all that the file holds',
    );
  if (approval || isOvertaken || call.history?.versionsSeen(call.footprint.writes.join()).length)
    return refusal('file_changed', 'The file has changed since it was last seen');
  return refusal(
    'file_not_read',
    'The file exists, and this conversation does not hold all of its present text',
  );
}

/** Creates a file, or atomically replaces a version that the model or an approver has seen whole. */
export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file in the workspace, with its folders, or replace all of its content.',
  input: z.strictObject({
    path: z
      .string()
      .regex(/[^/]$/, 'must name a file, not a folder')
      .describe('Relative to the workspace'),
    content: z.string(),
  }),
  effect: 'write',
  origin: 'builtin',
  footprint: ({ path }) => ({ writes: [`file:${path}`] }),
  basis: ({ path }, call) => basisOf(call, path),
  async execute({ path, content }, call) {
    const bytes = Buffer.from(content);
    const before = await stateOf(serviceOf(call, 'workspace'), path);
    const result = `Wrote ${counted(bytes.length, 'byte')} to ${shownPath(path)}.`;
    const change = { path, before, bytes, result };
    // With no model, the call is its author's own, and replaces a file as a script would.
    if (!call.history) return applyChange(call, change);

    const allowed = replaceable(call);
    // A call may be allowed to write what it cannot read. The workspace alone then compares.
    const expected = before === UNREADABLE ? allowed.at(-1) : before;
    const losesNothing = call.basis === undefined && [EMPTY, hashOf(bytes)].includes(before);
    if (expected === undefined || !(losesNothing || allowed.includes(expected)))
      return unseen(call, false);
    return (await applyChange(call, { ...change, expected })) ?? unseen(call, before === expected);
  },
  reconcile: reconcileChange,
});
