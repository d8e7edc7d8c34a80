import { PRUNE_AFTER_MS, PRUNED_PER_CHARGE } from '@tollgate/ports/internal';

/** Raised and caught within `append_charged`, to undo one commit of a batch. */
const EXCEEDED_STATE = 'TG002';

/** How commits change totals. A total and its charges change only under that total's lock. */
export const charges = (schema: string): string => `
  CREATE FUNCTION ${schema}.total_lock(id text) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT hashtextextended('tollgate total ${schema}' || id, 0)
  $$;

  -- After a batch's sessions come its idempotency keys, then the totals that it names or that those
  -- keys have charged, then the rows of charges, which a deletion changes under no total's lock.
  -- All writers take each kind in one order, and wait for nothing afterwards, so none deadlocks.
  CREATE FUNCTION ${schema}.lock_charges(batch jsonb) RETURNS void LANGUAGE plpgsql AS $$
  DECLARE
    keys text[] := ${schema}.texts_at(batch, '$[*].charges[*].idempotencyKey');
    named text[] := ${schema}.texts_at(batch, '$[*].charges[*].totalId');
    cleared text[] := ${schema}.texts_at(batch, '$[*].charges[*] ? (@.kind == "cleared").totalId');
    deleted text[] := ${schema}.texts_at(batch, '$[*] ? (@.kind == "delete").sessionId');
    charged text[];
    lock_key bigint;
  BEGIN
    FOR lock_key IN
      SELECT hashtextextended('tollgate charge ${schema}' || key, 0) FROM unnest(keys) AS key ORDER BY 1
    LOOP
      PERFORM pg_advisory_xact_lock(lock_key);
    END LOOP;
    charged := ARRAY(SELECT total_id FROM ${schema}.charges WHERE idempotency_key = ANY (keys));
    FOR lock_key IN SELECT ${schema}.total_lock(id) FROM unnest(named || charged) AS id ORDER BY 1
    LOOP
      PERFORM pg_advisory_xact_lock(lock_key);
    END LOOP;
    IF charged || cleared || deleted <> '{}' THEN
      PERFORM FROM ${schema}.charges
      WHERE idempotency_key = ANY (keys) OR total_id = ANY (cleared) OR session_id = ANY (deleted)
      ORDER BY serial FOR UPDATE;
    END IF;
  END $$;

  CREATE FUNCTION ${schema}.texts_at(batch jsonb, path jsonpath) RETURNS text[]
  LANGUAGE plpgsql IMMUTABLE AS $$
  BEGIN
    RETURN ARRAY(SELECT item #>> '{}' FROM jsonb_path_query(batch, path) AS items (item));
  END $$;

  -- Gives the charge's holders, or null if there was none.
  CREATE FUNCTION ${schema}.remove_charge(of_key text, of_rule text) RETURNS text[]
  LANGUAGE plpgsql AS $$
  DECLARE
    gone ${schema}.charges;
  BEGIN
    DELETE FROM ${schema}.charges WHERE idempotency_key = of_key AND rule = of_rule
    RETURNING * INTO gone;
    IF NOT FOUND THEN RETURN NULL; END IF;
    UPDATE ${schema}.totals
    SET charges = charges - 1, sum = sum - CASE WHEN gone.at > since THEN gone.amount ELSE 0 END
    WHERE total_id = gone.total_id AND charges > 1;
    IF NOT FOUND THEN DELETE FROM ${schema}.totals WHERE total_id = gone.total_id; END IF;
    RETURN gone.holders;
  END $$;

  -- False if the total has no room.
  CREATE FUNCTION ${schema}.charge(id text, change jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
  DECLARE
    attempt text := change->>'attemptId';
    drawn numeric := change->>'amount';
    made_at double precision := change->>'at';
    start double precision := change->>'since';
    earlier text[] := ${schema}.remove_charge(change->>'idempotencyKey', change->>'rule');
    rest numeric := ${schema}.sum_since(change->>'totalId', start, NULL);
  BEGIN
    IF rest + drawn > (change->>'max')::numeric AND (change->>'mayExceed')::boolean IS NOT TRUE THEN
      RETURN false;
    END IF;
    INSERT INTO ${schema}.charges VALUES (
      change->>'idempotencyKey', change->>'rule', change->>'totalId', drawn,
      (change->>'max')::numeric, made_at, (change->>'until')::double precision,
      (change->>'whileRunning')::boolean IS TRUE, array_remove(earlier, attempt) || attempt, id
    );
    INSERT INTO ${schema}.totals AS total VALUES (
      change->>'totalId', change->>'tenant', change->>'rule', start,
      rest + CASE WHEN made_at > start THEN drawn ELSE 0 END, made_at, 1
    ) ON CONFLICT (total_id) DO UPDATE SET since = excluded.since, sum = excluded.sum,
      latest_at = greatest(total.latest_at, made_at), charges = total.charges + 1;
    RETURN true;
  END $$;

  CREATE FUNCTION ${schema}.drop_holder(change jsonb) RETURNS void LANGUAGE plpgsql AS $$
  DECLARE
    held ${schema}.charges;
  BEGIN
    FOR held IN
      UPDATE ${schema}.charges SET holders = array_remove(holders, change->>'attemptId')
      WHERE idempotency_key = change->>'idempotencyKey'
        AND (while_running OR change->>'kind' = 'disproved')
      RETURNING *
    LOOP
      IF held.holders = '{}' THEN
        PERFORM ${schema}.remove_charge(held.idempotency_key, held.rule);
      END IF;
    END LOOP;
  END $$;

  -- It takes locks out of order, so it passes over whatever another writer has.
  CREATE FUNCTION ${schema}.prune(cutoff double precision) RETURNS void LANGUAGE plpgsql AS $$
  DECLARE
    due ${schema}.charges;
  BEGIN
    FOR due IN
      SELECT * FROM ${schema}.charges WHERE until < cutoff ORDER BY until LIMIT ${PRUNED_PER_CHARGE}
    LOOP
      CONTINUE WHEN NOT pg_try_advisory_xact_lock(${schema}.total_lock(due.total_id));
      PERFORM FROM ${schema}.charges
      WHERE idempotency_key = due.idempotency_key AND rule = due.rule AND serial = due.serial
      FOR UPDATE SKIP LOCKED;
      IF FOUND THEN PERFORM ${schema}.remove_charge(due.idempotency_key, due.rule); END IF;
    END LOOP;
  END $$;

  CREATE FUNCTION ${schema}.append_charged(id text, operation jsonb) RETURNS jsonb
  LANGUAGE plpgsql AS $$
  DECLARE
    result jsonb;
    change jsonb;
    times double precision[] := '{}';
    made_at double precision;
  BEGIN
    result := ${schema}.append(id, operation);
    IF result->>'outcome' <> 'done' THEN RETURN result; END IF;
    FOR change IN SELECT jsonb_array_elements(operation->'charges') LOOP
      CASE change->>'kind'
        WHEN 'charge' THEN
          IF NOT ${schema}.charge(id, change) THEN RAISE SQLSTATE '${EXCEEDED_STATE}'; END IF;
          times := times || (change->>'at')::double precision;
        WHEN 'cleared' THEN
          DELETE FROM ${schema}.charges WHERE total_id = change->>'totalId';
          DELETE FROM ${schema}.totals WHERE total_id = change->>'totalId';
        WHEN 'ended', 'disproved' THEN PERFORM ${schema}.drop_holder(change);
      END CASE;
    END LOOP;
    FOREACH made_at IN ARRAY times LOOP
      PERFORM ${schema}.prune(made_at - ${PRUNE_AFTER_MS});
    END LOOP;
    RETURN result;
  EXCEPTION WHEN SQLSTATE '${EXCEEDED_STATE}' THEN
    RETURN jsonb_build_object(
      'outcome', 'exceeded',
      'totalId', change->'totalId',
      'idempotencyKey', change->'idempotencyKey'
    );
  END $$;
`;
