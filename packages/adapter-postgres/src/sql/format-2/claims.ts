/** A beat that is lost in a crash, or that gives way to a lock, costs nothing: the next one follows. */
const BEGIN_UNSYNCED = `COMMIT; SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL synchronous_commit = off; SET LOCAL lock_timeout = '1s';`;

/**
 * Who holds a session. Postgres has only a wall clock, which steps, differs after a failover, and
 * runs on while no holder can write. So a heartbeat's age frees nothing. A claim expires once other
 * heartbeats, each a write that succeeded, have witnessed 4 s of its silence without a break.
 *
 * Taking a claim waits for no disk and no standby. So a crash or a failover can lose it while its
 * holder lives on, and the sequence can then give its epoch to a rival. That is why the fence is a
 * random token. A holder whose claim was lost finds no row with its token, and writes nothing. Nor
 * has it acted: an action follows an append that waited, which makes the claim durable too.
 */
export const claims = (schema: string): string => `
  ALTER TABLE ${schema}.claims
    ADD COLUMN witnessed_at timestamptz,
    ADD COLUMN silence interval NOT NULL DEFAULT '0',
    ADD COLUMN token text;

  CREATE OR REPLACE FUNCTION ${schema}.holds(id text, operation jsonb) RETURNS boolean
  LANGUAGE plpgsql AS $$
  BEGIN
    RETURN EXISTS (
      SELECT FROM ${schema}.claims WHERE session_id = id AND token = operation->>'token'
    );
  END $$;

  -- Only a hint: enough to turn a rival away at once, and never to let one in.
  CREATE OR REPLACE FUNCTION ${schema}.is_live(renewed_at timestamptz) RETURNS boolean
  LANGUAGE sql AS $$
    SELECT clock_timestamp() - renewed_at BETWEEN '0' AND '4 s'
  $$;

  CREATE OR REPLACE FUNCTION ${schema}.claim(id text, operation jsonb) RETURNS jsonb
  LANGUAGE plpgsql AS $$
  DECLARE
    held ${schema}.claims;
  BEGIN
    SELECT * INTO held FROM ${schema}.claims WHERE session_id = id;
    IF FOUND THEN
      IF ${schema}.is_live(held.renewed_at) OR held.token = operation->>'keptToken' THEN
        RETURN jsonb_build_object('outcome', 'busy', 'brief', held.brief);
      END IF;
      DELETE FROM ${schema}.claims WHERE session_id = id AND silence >= '4 s';
      IF NOT FOUND THEN RETURN '{"outcome": "silent"}'; END IF;
    END IF;

    INSERT INTO ${schema}.claims (session_id, epoch, holder, brief, renewed_at, token) VALUES (
      id, nextval('${schema}.epochs'), operation->>'holder', (operation->>'brief')::boolean,
      clock_timestamp(), operation->>'token'
    ) RETURNING * INTO held;
    RETURN jsonb_build_object(
      'outcome', 'claimed',
      'epoch', held.epoch,
      'inboxSequence', coalesce(
        (SELECT inbox_sequence FROM ${schema}.sessions WHERE session_id = id), 0
      )
    );
  END $$;

  -- A gap of more than two beats, or one that runs backwards, was an outage or a step of the clock.
  -- The count then starts again.
  CREATE FUNCTION ${schema}.silence_after(silence interval, gap interval) RETURNS interval
  LANGUAGE sql AS $$
    SELECT CASE WHEN gap BETWEEN '0' AND '2.5 s' THEN silence + gap ELSE '0' END
  $$;

  DROP PROCEDURE IF EXISTS ${schema}.renew;

  -- The heartbeat. It skips a claim that is being written, and so can never be part of a deadlock.
  -- Holders and witnesses take turns, or a witness could make a holder skip beat after beat.
  CREATE PROCEDURE ${schema}.renew(ids text[], tokens text[])
  LANGUAGE plpgsql AS $$
  DECLARE
    turn bigint := hashtextextended('tollgate heartbeat ${schema}', 0);
    late text[];
  BEGIN
    ${BEGIN_UNSYNCED}
    PERFORM pg_advisory_xact_lock_shared(turn);
    UPDATE ${schema}.claims SET renewed_at = clock_timestamp(), witnessed_at = NULL, silence = '0'
    WHERE session_id IN (
      SELECT session_id FROM ${schema}.claims
      WHERE session_id = ANY (ids) AND token = ANY (tokens) FOR UPDATE SKIP LOCKED
    );

    ${BEGIN_UNSYNCED}
    late := ARRAY(
      SELECT session_id FROM ${schema}.claims
      WHERE silence < '4 s' AND clock_timestamp() - renewed_at NOT BETWEEN '0' AND '1.2 s'
    );
    IF late <> '{}' THEN
      PERFORM pg_advisory_xact_lock(turn);
      UPDATE ${schema}.claims SET witnessed_at = clock_timestamp(),
        silence = ${schema}.silence_after(
          silence, clock_timestamp() - coalesce(witnessed_at, renewed_at)
        )
      WHERE session_id IN (
        SELECT session_id FROM ${schema}.claims WHERE session_id = ANY (late) FOR UPDATE SKIP LOCKED
      );
    END IF;
    COMMIT;
  END $$;
`;
