import type { LogHead, PlacedLeaf, ReceiptLog } from '@tollgate/ports';
import type { Hold, SessionId } from '@tollgate/types';
import { failure } from './failures.ts';
import type { Store } from './store.ts';

type HeadRow = Omit<LogHead, 'checkpoint' | 'hold'> & Record<'checkpoint' | 'hold', string | null>;

interface LeafRow {
  readonly position: number;
  readonly body: string;
  readonly sessionId: SessionId | null;
  readonly callId: string | null;
}

/** A journal's receipt log. */
export function logIn(store: Store): ReceiptLog {
  const { schema } = store;

  async function leavesWhere(condition: string, values: unknown[]): Promise<PlacedLeaf[]> {
    const rows = await store.select<LeafRow>(
      `SELECT position::float8, body, session_id AS "sessionId", call_id AS "callId"
       FROM ${schema}.log_leaves AS leaf WHERE ${condition} ORDER BY leaf.position`,
      values,
    );
    return rows.map(({ sessionId, callId, ...leaf }) => ({
      ...leaf,
      ...(sessionId !== null && { sessionId }),
      ...(callId !== null && { callId }),
    }));
  }

  return {
    async head() {
      // Its checkpoint may be handed out, and so must not be one that a failover could lose.
      await store.use(() => store.confirm());
      const [row] = await store.select<HeadRow>(
        `SELECT revision::float8, size::float8, checkpoint, edge, hold, ended_origins AS "endedOrigins"
         FROM ${schema}.log`,
        [],
      );
      if (!row) throw failure('journal_corrupt', 'its table "log" is empty');
      const { checkpoint, hold, ...head } = row;
      return {
        ...head,
        ...(checkpoint !== null && { checkpoint }),
        ...(hold !== null && { hold: JSON.parse(hold) as Hold }),
      };
    },

    leaves: (start, end) => leavesWhere('position >= $1 AND position < $2', [start, end]),
    about: (sessionId, callIds) =>
      leavesWhere('session_id = $1 AND ($2::text[] IS NULL OR call_id = ANY ($2))', [
        sessionId,
        callIds,
      ]),

    async nodes(ids) {
      const rows = await store.select<{ hash: string | null }>(
        `SELECT (
           SELECT hash FROM ${schema}.log_nodes WHERE level = asked.level AND position = asked.index
         )
         FROM unnest($1::integer[], $2::bigint[]) WITH ORDINALITY AS asked (level, index, place)
         ORDER BY place`,
        [ids.map(({ level }) => level), ids.map(({ index }) => index)],
      );
      return rows.map(({ hash }) => hash ?? undefined);
    },

    async setHold({ revision, hold, endedOrigins }) {
      const change = { revision, hold: JSON.stringify(hold), endedOrigins };
      const result = await store.use(() => store.writeDerived({ kind: 'set_hold', ...change }));
      return result.outcome === 'done';
    },
  };
}
