import { NEWER_FORMAT_STATE } from '../../failures.ts';

const UNSYNCED = ['claim', 'bind_key', 'mark', 'take', 'settle'];
const UNDER_INDEX_LOCK = [
  ...['index', 'mark', 'clear_index', 'delete'],
  ...['subscribe', 'lapse', 'take', 'settle'],
];

const isOneOf = (kinds: readonly string[]): string =>
  kinds.map((kind) => `@ == "${kind}"`).join(' || ');

/**
 * What a client calls in order to write. It commits by itself, so its locks are gone before the
 * server waits for the client again. The commit waits for the disk and for any synchronous standby,
 * unless it only takes claims, binds keys, marks sessions and delivers messages.
 */
export const write = (schema: string): string => `
  CREATE OR REPLACE PROCEDURE ${schema}.write(client_format integer, batch jsonb, INOUT results jsonb)
  LANGUAGE plpgsql AS $$
  DECLARE
    lock_key bigint;
    operation jsonb;
    result jsonb;
    notices text[] := '{}';
  BEGIN
    -- Whatever the server's default is, a statement must see all that came before its locks.
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    IF batch <> '[]' AND NOT batch @? '$[*].kind ? (!(${isOneOf(UNSYNCED)}))' THEN
      SET LOCAL synchronous_commit = off;
    ELSIF current_setting('synchronous_commit') <> 'remote_apply' THEN
      SET LOCAL synchronous_commit = on;
    END IF;
    -- A warning is the only sign that the wait for a standby was cut short.
    SET LOCAL client_min_messages = warning;

    -- Those who write the index take turns, as the log's revision would have them do anyway. Its lock
    -- comes first, so whoever waits for it holds nothing that a run's commit needs.
    IF batch @? '$[*].kind ? (${isOneOf(UNDER_INDEX_LOCK)})' THEN
      SET LOCAL lock_timeout = '20s';
      PERFORM pg_advisory_xact_lock(hashtextextended('tollgate index ${schema}', 0));
      -- A plan that was made while the marks were few must not read them all once they are many.
      SET LOCAL enable_seqscan = off;
      SET LOCAL jit = off;
    END IF;
    SET LOCAL lock_timeout = '5s';
    IF client_format <> (SELECT format FROM ${schema}.journal) THEN
      RAISE 'this process writes format %', client_format USING ERRCODE = '${NEWER_FORMAT_STATE}';
    END IF;

    -- Guarded sessions are locked too, or a send could land between a guard's check and the
    -- commit. They, and new keys, may have no row to lock. All writers lock in one order, so none
    -- deadlocks.
    FOR lock_key IN
      SELECT DISTINCT hashtextextended('${schema}' || (id #>> '{}'), 0) FROM (
        SELECT jsonb_path_query(batch, '$[*].sessionId')
        UNION ALL SELECT jsonb_path_query(batch, '$[*].guards[*].sessionId')
        UNION ALL SELECT jsonb_path_query(batch, '$[*].callKey')
      ) AS ids (id) ORDER BY 1
    LOOP
      PERFORM pg_advisory_xact_lock(lock_key);
    END LOOP;
    IF batch @? '$[*] ? (exists (@.charges) || @.kind == "delete")' THEN
      PERFORM ${schema}.lock_charges(batch);
    END IF;

    -- An empty batch still commits, and so waits for every commit before it.
    IF batch = '[]' THEN UPDATE ${schema}.journal SET format = format; END IF;

    results := '[]';
    FOR operation IN SELECT jsonb_array_elements(batch) LOOP
      result := ${schema}.apply(operation->>'sessionId', operation);
      results := results || result;
      IF result->>'outcome' = 'done' AND operation ? 'notice' THEN
        notices := notices || (operation->>'notice');
      END IF;
    END LOOP;
    COMMIT;

    -- A transaction that notifies holds a server-wide lock while it commits. This one has nothing
    -- to sync, so the commits of other processes do not queue behind a disk. A timeout on
    -- that lock would read as a write that was undone, so the role's own does not apply.
    SET LOCAL lock_timeout = 0;
    PERFORM pg_notify(btrim('${schema}', '"'), notice) FROM unnest(notices) AS notice;
    COMMIT;
  END $$;
`;
