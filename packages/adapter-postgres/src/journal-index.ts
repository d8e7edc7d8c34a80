import type { FoundEntry, IndexEntry, IndexQuery, JournalIndex, Mark } from '@tollgate/ports';
import { assertStorable, MAX_INDEXED_TIME } from '@tollgate/ports/internal';
import type { Store } from './store.ts';

const MAX_PAGE_ENTRIES = 2 ** 30;

const clamped = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

/** The first and the last whole time that a query takes. */
function timesOf({ since = 0, until = Infinity }: IndexQuery): [number, number] {
  const whole = (time: number): number => Math.ceil(clamped(time, 0, MAX_INDEXED_TIME + 1));
  return [whole(since), whole(until) - 1];
}

/** A journal's index. Each read is one statement, and so sees one moment. */
export function indexIn(store: Store): JournalIndex {
  const { schema } = store;

  return {
    marks: ({ among, after = '', limit }) =>
      store.select<Mark>(
        `SELECT session_id AS "sessionId", (array_agg(ticket ORDER BY serial))[1] AS ticket,
           sum(changes)::float8 AS changes
         FROM ${schema}.index_marks
         WHERE session_id > $1 AND ($2::text[] IS NULL OR session_id = ANY ($2))
         GROUP BY session_id ORDER BY session_id LIMIT $3`,
        [after, among, clamped(limit, 0, MAX_PAGE_ENTRIES)],
      ),

    async countMarks() {
      const query = `SELECT count(DISTINCT session_id)::float8 AS count FROM ${schema}.index_marks`;
      return (await store.select<{ count: number }>(query, []))[0]?.count ?? 0;
    },

    async mark(sessionIds) {
      await store.use(() => store.writeDerived({ kind: 'mark', sessionIds }));
    },

    async get(sessionId, key) {
      const [entry] = await store.select<IndexEntry>(
        `SELECT key, time::float8, to_json(terms) AS terms, body FROM ${schema}.index_entries
         WHERE session_id = $1 AND key = $2`,
        [sessionId, key],
      );
      return entry;
    },

    async find({ order, after, limit, ...query }) {
      const isNewest = order === 'newest';
      let [low, high] = timesOf(query);
      if (after) {
        assertStorable(after.sessionId);
        if (isNewest) high = Math.min(high, after.time);
        else low = Math.max(low, after.time);
      }
      const position = after && { time: after.time, sessionId: after.sessionId, key: after.key };
      const rows = await store.select<FoundEntry & { token: string | null }>(
        `SELECT entry.*, token, epoch IS NOT NULL AND ${schema}.is_live(renewed_at) AS held
         FROM unnest(${schema}.find_entries($1, $2, $3, $4, $5, $6)) WITH ORDINALITY AS page (address, place)
         CROSS JOIN LATERAL (
           SELECT session_id AS "sessionId", key, time::float8, body
           FROM ${schema}.index_entries WHERE ctid = address OFFSET 0
         ) AS entry
         LEFT JOIN ${schema}.claims ON session_id = "sessionId" ORDER BY place`,
        [
          JSON.stringify(query.terms),
          low,
          high,
          isNewest,
          position,
          clamped(limit, 0, MAX_PAGE_ENTRIES),
        ],
      );
      return rows.map((row) => store.heartbeat.withOwnClaim(row));
    },

    async count(query) {
      const [row] = await store.select<{ count: number }>(
        `SELECT ${schema}.count_entries($1, $2, $3)::float8 AS count`,
        [JSON.stringify(query.terms), ...timesOf(query)],
      );
      return row?.count ?? 0;
    },

    async write(given, append) {
      const updates = given.map((update) => ({
        ...update,
        put: update.put.map((entry) => ({ ...entry, terms: entry.terms.join(' ') })),
      }));
      const result = await store.use(() => store.writeDerived({ kind: 'index', updates, append }));
      return result.outcome === 'done';
    },

    async clear() {
      await store.use(() => store.writeDerived({ kind: 'clear_index' }));
    },
  };
}
