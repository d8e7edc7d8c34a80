// What one session adds to the receipt log.
import type { Leaf, PlacedLeaf, ReceiptLog } from '@tollgate/ports';
import { isJsonObject, parseJson } from '@tollgate/types/internal';
import { LeafWriter } from '../../chain/leaf.ts';
import type { CallLeaf } from '../../chain/leaf.ts';
import type { VerifiedSession } from '../../journal/session-cache.ts';
import { present } from '../../state/call.ts';
import type { RecordedCall } from './calls.ts';

/** What a pass does to the log: nothing, adds the leaves of calls, or also pins each head. */
export type Logging = 'none' | 'calls' | 'heads';

/** A session, and what has changed in it since it was last logged. */
interface Changes {
  readonly session: VerifiedSession;
  readonly tenant?: string;
  readonly isStep: boolean;
  readonly calls: readonly RecordedCall[];
  /** Whether a leaf holds its present head, if the index can tell. If not, all its calls are here. */
  readonly isPinned: boolean | undefined;
}

export const leafWriterOf = ({ sessionId, firstSignature, events }: VerifiedSession): LeafWriter =>
  new LeafWriter(sessionId, present(firstSignature, 'seal'), present(events[0], 'event').id);

/** A leaf that has been spoilt says nothing here. Verifying the store finds it. */
function readable({ body }: Pick<PlacedLeaf, 'body'>): Partial<CallLeaf> {
  const statement = parseJson(body);
  return isJsonObject(statement) ? statement : {};
}

/** A call is logged once it is over, and again whenever what it did or what came of that has changed. */
function leafOf(
  { session, tenant }: Changes,
  writer: LeafWriter,
  call: RecordedCall,
  earlier: PlacedLeaf | undefined,
): Leaf | [] {
  if (call.standing === 'running' || (call.standing === 'disproved' && !earlier)) return [];
  const head = present(session.tail, 'record');
  const body = writer.call(earlier ? 'settlement' : 'call', call, head, tenant);
  const [before, now] = earlier ? [readable(earlier), readable({ body })] : [];
  if (before && before.outcome === now?.outcome && before.action === now?.action) return [];
  return { body, sessionId: session.sessionId, callId: call.receipt.id };
}

/** The leaves to add, and whether one holds the session's head once they are. */
export async function leavesOf(
  log: ReceiptLog,
  changes: Changes,
  logging: Logging,
): Promise<{ readonly leaves: Leaf[]; readonly isPinned: boolean }> {
  const { session, calls, tenant, isStep, isPinned: isKnownPinned } = changes;
  if (logging === 'none') return { leaves: [], isPinned: false };
  const { sessionId } = session;
  const head = present(session.tail, 'record');
  const callIds = isKnownPinned === undefined ? undefined : calls.map(({ receipt }) => receipt.id);
  const logged = callIds?.length === 0 ? [] : await log.about(sessionId, callIds);

  const writer = leafWriterOf(session);
  const last = new Map(logged.map((leaf) => [leaf.callId, leaf]));
  const leaves = calls.flatMap((call) => leafOf(changes, writer, call, last.get(call.receipt.id)));
  const wasPinned = isKnownPinned ?? logged.slice(-1).map(readable)[0]?.head?.hash === head.hash;
  if (wasPinned || leaves.length > 0) return { leaves, isPinned: true };
  if (logging === 'calls') return { leaves, isPinned: false };
  return { leaves: [{ body: writer.head(head, tenant, isStep), sessionId }], isPinned: true };
}
