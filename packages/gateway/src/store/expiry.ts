// Deletes the records that are past their age, a few at a time, since requests wait meanwhile.
import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { capabilities } from '@tollgate/adapter-infra/internal';
import { within } from '@tollgate/ports/internal';
import type { Settings } from '../configuration/schema.ts';
import type { Store } from './store.ts';

type Ages = NonNullable<Settings['retention']>;

/** One kind of record, and how it goes. */
interface Sweep {
  /** A query for the `id` of each that is older than `?1`, and that nothing needs at the time `?2`. */
  readonly expired: string;
  readonly atOnce: number;
  /** Statements that delete the ones in the JSON list `?`. */
  readonly deletions: readonly string[];
}

const AMONG = 'IN (SELECT value FROM json_each(?))';
const LIVE = 'revoked_by IS NULL AND expires_at_seconds > ?2 / 1000';

/** The capabilities on the conversation of a row, as SQL. */
const RIGHTS_TO_ROW = (['read', 'append'] as const)
  .map((access) => `'${capabilities.conversation("' || conversations.id || '", access)}'`)
  .join(', ');

const SWEEPS: Record<keyof Ages, Sweep> = {
  // A revoked lease goes by when it would have run out, since its holder may ask until then.
  delegations: {
    expired: 'SELECT id FROM delegations WHERE expires_at_seconds < min(?1, ?2) / 1000',
    atOnce: 16,
    deletions: [
      `DELETE FROM reports WHERE lease_id ${AMONG}`,
      `DELETE FROM delegations WHERE id ${AMONG}`,
    ],
  },
  // Whole, with its batches' keys: half of a history would mislead a model.
  conversations: {
    expired: `SELECT id FROM conversations WHERE appended_at < ?1 AND NOT EXISTS (
      SELECT 1 FROM delegations, json_tree(grants) WHERE ${LIVE} AND atom IN (${RIGHTS_TO_ROW})
    )`,
    atOnce: 16,
    deletions: [
      `DELETE FROM messages WHERE conversation_id ${AMONG}`,
      `DELETE FROM batches WHERE conversation_id ${AMONG}`,
      `DELETE FROM conversations WHERE id ${AMONG}`,
    ],
  },
  audit: {
    expired: `SELECT sequence AS id FROM audit WHERE entry ->> 'time' < ?1
      AND NOT EXISTS (SELECT 1 FROM delegations WHERE id = lease_id AND ${LIVE})`,
    atOnce: 2000,
    deletions: [`DELETE FROM audit WHERE sequence ${AMONG}`],
  },
};

/** Gives how many went. */
function deleteSome(store: Store, kind: keyof Ages, before: number, now: number): number {
  const { database, audit } = store;
  const { expired, atOnce, deletions } = SWEEPS[kind];
  return database.durably(() => {
    const rows = database.rows<{ id: string | number }>(`${expired} LIMIT ?3`, before, now, atOnce);
    if (rows.length === 0) return 0;
    // First, so that the log is never empty, and so never begins its numbers again.
    audit.append({ action: 'expire', outcome: 'allowed', detail: { [kind]: rows.length } });
    const ids = JSON.stringify(rows.map(({ id }) => id));
    for (const sql of deletions) database.change(sql, ids);
    return rows.length;
  });
}

/** Once the signal aborts, it deletes no more, and the store may be closed. */
export async function deleteExpired(
  store: Store,
  ages: Ages,
  now: number,
  signal: AbortSignal,
): Promise<void> {
  store.replies.forgetOld();
  for (const kind of Object.keys(SWEEPS) as (keyof Ages)[]) {
    const ageMs = ages[kind];
    if (ageMs === undefined) continue;
    while (deleteSome(store, kind, now - ageMs, now) > 0) await nextLoopTurn(undefined, { signal });
  }
  // Also when nothing went: an earlier pass may have been cut short before this step.
  await within(store.database.scrub(), { signal });
}
