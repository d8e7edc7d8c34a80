import { SPAN_BITS } from './entries.ts';

/** A window with this many more matches than the page needs is too wide to sort. */
const MAX_SPARE_MATCHES = 1000;
const WINDOW_SPANS = 2 ** SPAN_BITS.step;

/**
 * Finds a page at a cost that follows the page. Left to itself, the planner either walks the entries
 * in order, which is slow for a term that is rare or far away, or sorts all matches, which is slow for
 * a common one. This asks GIN for the matches in one window of time after another. Windows widen until
 * the page is full, and narrow again if one holds too many.
 */
export const search = (schema: string): string => `
  -- The condition that an entry has a term of each group, as SQL.
  CREATE FUNCTION ${schema}.has_terms(groups jsonb) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT string_agg(format('terms && %L', ${schema}.texts_at(one, '$[*]')), ' AND ')
    FROM jsonb_array_elements(groups) AS one
  $$;

  CREATE FUNCTION ${schema}.count_entries(groups jsonb, low bigint, high bigint, OUT total bigint)
  LANGUAGE plpgsql STABLE SET jit = off SET work_mem = '32MB' AS $$
  BEGIN
    EXECUTE format(
      'SELECT count(*) FROM ${schema}.index_entries WHERE %s AND time BETWEEN $1 AND $2',
      ${schema}.has_terms(groups)
    ) INTO total USING low, high;
  END $$;

  -- Gives the rows' addresses, which hold for the statement that calls it. Both bounds are included.
  CREATE FUNCTION ${schema}.find_entries(
    groups jsonb, low bigint, high bigint, is_newest boolean, after jsonb, wanted bigint
  ) RETURNS tid[] LANGUAGE plpgsql STABLE
  SET enable_seqscan = off SET jit = off SET work_mem = '32MB' AS $$
  DECLARE
    in_order text := CASE WHEN is_newest THEN 'time DESC, session_id DESC, key DESC'
      ELSE 'time, session_id, key' END;
    is_past text := CASE WHEN after IS NULL THEN 'true' ELSE format(
      '(time, session_id, key) %s (%L, %L, %L)', CASE WHEN is_newest THEN '<' ELSE '>' END,
      after->>'time', after->>'sessionId', after->>'key'
    ) END;
    has_terms text := ${schema}.has_terms(groups);
    -- "IS TRUE" keeps the planner from the index that a condition could use.
    by_terms text := format(
      'SELECT ARRAY(SELECT ctid FROM (
         SELECT ctid, time, session_id, key FROM ${schema}.index_entries
         WHERE %s AND spans && $4 AND (time BETWEEN $1 AND $2 AND %s) IS TRUE LIMIT $3
       ) AS matches ORDER BY %s)', has_terms, is_past, in_order
    );
    by_time text := format(
      'SELECT ARRAY(SELECT ctid FROM ${schema}.index_entries
       WHERE (%s) IS TRUE AND time BETWEEN $1 AND $2 AND %s ORDER BY %s LIMIT $3)',
      has_terms, is_past, in_order
    );
    page tid[] := '{}';
    matches tid[];
    bits integer := ${SPAN_BITS.least};
    may_widen boolean := true;
    first_span bigint;
    window_low bigint;
    window_high bigint;
  BEGIN
    WHILE cardinality(page) < wanted LOOP
      -- A window starts at the next entry, so time in which nothing happened costs nothing.
      IF is_newest THEN
        SELECT (max(time) >> bits) - ${WINDOW_SPANS - 1} INTO first_span
        FROM ${schema}.index_entries WHERE time BETWEEN low AND high;
      ELSE
        SELECT min(time) >> bits INTO first_span
        FROM ${schema}.index_entries WHERE time BETWEEN low AND high;
      END IF;
      EXIT WHEN first_span IS NULL;
      window_low := greatest(low, first_span << bits);
      window_high := least(high, ((first_span + ${WINDOW_SPANS}) << bits) - 1);

      EXECUTE by_terms INTO matches USING window_low, window_high, wanted + ${MAX_SPARE_MATCHES}, ARRAY(
        SELECT ${schema}.span(number, bits)
        FROM generate_series(window_low >> bits, window_high >> bits) AS number
      );
      IF cardinality(matches) = wanted + ${MAX_SPARE_MATCHES} THEN
        may_widen := false;
        IF bits > ${SPAN_BITS.least} THEN
          bits := bits - ${SPAN_BITS.step};
          CONTINUE;
        END IF;
        -- So many matches within seconds are soon found in order.
        EXECUTE by_time INTO matches USING window_low, window_high, wanted;
      END IF;

      page := page || matches;
      IF is_newest THEN high := window_low - 1; ELSE low := window_high + 1; END IF;
      IF may_widen THEN bits := least(bits + ${SPAN_BITS.step}, ${SPAN_BITS.most}); END IF;
    END LOOP;
    RETURN page[:wanted];
  END $$;
`;
