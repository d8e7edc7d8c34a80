// Calls whose tool someone else runs, such as a coding client. Its reports can be late, or lost.
import { reportedOutcome } from '@tollgate/toolset/internal';
import type { SessionWriter } from '../journal/session-writer.ts';
import { sendLateResult } from '../journal/with-session.ts';
import { isOutside, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import type { SessionState } from '../state/state.ts';
import { openingOf } from './direct.ts';
import { voidRequests } from './records.ts';
import { giveUpOn } from './recovery.ts';

/** How a report names its call: by the reference that it started under, or else by its identity. */
export type Named = { readonly reference: string } | { readonly identity: string };

function isNamed({ opened, intent, edit, tool }: Call, named: Named): boolean {
  if ('reference' in named) return intent?.reference === named.reference;
  if (opened.type !== 'call_opened') return false;
  const ran = edit ? openingOf(tool, JSON.parse(edit.arguments), opened.caller) : opened;
  return ran.identity === named.identity || opened.identity === named.identity;
}

/** The oldest such call that has been started outside, and not reported on. */
export const startedOutside = ({ direct }: SessionState, named: Named): Call | undefined =>
  [...direct].find((call) => isOutside(call) && isNamed(call, named));

/** Records what came of a call. False if there is none that waits for this report. */
export async function finishOutside(
  writer: SessionWriter,
  named: Named,
  result: unknown,
): Promise<boolean> {
  const { state, store } = writer;
  const outcome = reportedOutcome(result, store.redactor);
  const call = startedOutside(state, named);
  if (call) {
    voidRequests(writer, call, 'its outcome was reported');
    writer.record({ type: 'call_finished', callId: call.id, outcome });
    writer.record({ type: 'call_replied', callId: call.id });
    return true;
  }
  // One that was cancelled or settled meanwhile has its outcome, and this is evidence beside it.
  const overtaken = [...state.calls.values()].findLast(
    (one) => 'reference' in named && isNamed(one, named) && !one.lateResult && !wasReported(one),
  );
  if (!overtaken) return false;
  const { attempt } = present(overtaken.intent, 'intent');
  await sendLateResult(store, state.sessionId, overtaken.id, attempt, outcome);
  return true;
}

const wasReported = ({ ended }: Call): boolean =>
  ended?.type === 'call_finished' && ended.outcome.status !== 'unknown';

/** Puts in doubt each call that has been started outside, and not reported on. */
export function giveUpOutside(writer: SessionWriter): void {
  for (const call of [...writer.state.direct].filter(isOutside)) giveUpOn(writer, call);
}
