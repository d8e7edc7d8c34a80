import { markAll } from './marks.ts';

/** The widths of spans, as powers of two of a millisecond: from 4 s to 99 days, each 8 of the last. */
export const SPAN_BITS = { least: 12, step: 3, most: 33 } as const;

const WIDTHS = Array.from(
  { length: (SPAN_BITS.most - SPAN_BITS.least) / SPAN_BITS.step + 1 },
  (_, level) => SPAN_BITS.least + level * SPAN_BITS.step,
);

/**
 * The index's entries, and how they are written, always under the index's lock.
 *
 * Terms are a `text[]` under GIN, the index of Postgres's text search. A `tsvector` holds 1 MB, which a
 * long session's terms pass, and its parser, positions and ranks are of no use for hashes. GIN knows no
 * order, so an entry is also filed under the span of each width that holds its time.
 */
export const entries = (schema: string): string => `
  CREATE FUNCTION ${schema}.span(number bigint, bits integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE AS 'SELECT number * 64 + bits';

  CREATE FUNCTION ${schema}.spans_of(at bigint) RETURNS bigint[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY[${WIDTHS.map((bits) => `${schema}.span(at >> ${bits}, ${bits})`).join()}]
  $$;

  CREATE TABLE ${schema}.index_entries (
    session_id text COLLATE "C",
    key text COLLATE "C",
    time bigint NOT NULL,
    terms text[] COLLATE "C" NOT NULL,
    spans bigint[] NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (session_id, key)
  );
  CREATE INDEX ON ${schema}.index_entries (time, session_id, key);
  -- Every search reads the whole list of pending terms, so it is kept short.
  CREATE INDEX ON ${schema}.index_entries USING gin (terms, spans)
    WITH (gin_pending_list_limit = 256);

  -- False, with nothing changed, if someone else has got there first.
  CREATE FUNCTION ${schema}.write_index(operation jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
  DECLARE
    change jsonb;
    id text;
  BEGIN
    IF EXISTS (
      SELECT FROM jsonb_path_query(operation, '$.updates[*].mark') AS mark
      WHERE ${schema}.ticket_of(mark->>'sessionId')::text IS DISTINCT FROM mark->>'ticket'
    ) THEN
      RETURN false;
    END IF;
    IF NOT ${schema}.extend_log(operation->'append') THEN RETURN false; END IF;

    FOR change IN SELECT jsonb_array_elements(operation->'updates') LOOP
      id := change->'mark'->>'sessionId';
      PERFORM ${schema}.unmark(
        id, (change->'mark'->>'changes')::bigint, (change->>'keepsMark')::boolean IS TRUE
      );
      IF change->'remove' = '"all"' THEN
        DELETE FROM ${schema}.index_entries WHERE session_id = id;
      ELSIF change->'remove' <> '[]' THEN
        DELETE FROM ${schema}.index_entries
        WHERE session_id = id AND key = ANY (${schema}.texts_at(change, '$.remove[*]'));
      END IF;
      INSERT INTO ${schema}.index_entries
      SELECT id, key, time, string_to_array(terms, ' '), ${schema}.spans_of(time), body
      FROM jsonb_to_recordset(change->'put') AS put (key text, time bigint, terms text, body text)
      ON CONFLICT (session_id, key) DO UPDATE
      SET time = excluded.time, terms = excluded.terms, spans = excluded.spans, body = excluded.body;
      IF change ? 'announcement' THEN PERFORM ${schema}.announce(id, change->'announcement'); END IF;
    END LOOP;
    RETURN true;
  END $$;

  CREATE FUNCTION ${schema}.clear_index() RETURNS void LANGUAGE plpgsql AS $$
  BEGIN
    DELETE FROM ${schema}.index_entries;
    DELETE FROM ${schema}.index_marks;
    ${markAll(schema)};
  END $$;
`;
