-- The schema as the release of format 1 creates it, with SCHEMA_NAME for its name. Never regenerate it.

CREATE TABLE SCHEMA_NAME.journal (format integer NOT NULL, first_key_id text);
INSERT INTO SCHEMA_NAME.journal VALUES (0, NULL);

CREATE TABLE SCHEMA_NAME.sessions (
  session_id text COLLATE "C" PRIMARY KEY,
  sequence integer NOT NULL DEFAULT 0,
  inbox_sequence integer NOT NULL DEFAULT 0,
  inbox_read integer NOT NULL DEFAULT 0,
  status text,
  due boolean NOT NULL DEFAULT false,
  updated_at double precision
) WITH (fillfactor = 80);
CREATE INDEX ON SCHEMA_NAME.sessions (status, session_id);
CREATE INDEX ON SCHEMA_NAME.sessions (session_id) WHERE due OR inbox_sequence > inbox_read;

CREATE TABLE SCHEMA_NAME.events (
  session_id text COLLATE "C",
  sequence integer,
  body text NOT NULL,
  hash text NOT NULL,
  key_id text,
  signature text,
  PRIMARY KEY (session_id, sequence)
);

CREATE TABLE SCHEMA_NAME.inbox (
  session_id text COLLATE "C",
  sequence integer,
  body text NOT NULL,
  key_id text NOT NULL,
  signature text NOT NULL,
  PRIMARY KEY (session_id, sequence)
);

CREATE SEQUENCE SCHEMA_NAME.epochs;
CREATE TABLE SCHEMA_NAME.claims (
  session_id text COLLATE "C" PRIMARY KEY,
  epoch bigint NOT NULL,
  holder text NOT NULL,
  brief boolean NOT NULL,
  renewed_at timestamptz NOT NULL
) WITH (fillfactor = 50);

-- An index entry holds under 3 kB, and a key may be longer.
CREATE TABLE SCHEMA_NAME.blobs (
  session_id text COLLATE "C",
  key_digest bytea,
  bytes bytea NOT NULL,
  PRIMARY KEY (session_id, key_digest)
);

-- No holder could renew while the server was down, so each gets its time again after a start.
CREATE FUNCTION SCHEMA_NAME.is_live(renewed_at timestamptz) RETURNS boolean LANGUAGE sql AS $$
  SELECT greatest(renewed_at, pg_postmaster_start_time()) > clock_timestamp() - interval '4 s'
$$;

CREATE FUNCTION SCHEMA_NAME.holds(id text, operation jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM SCHEMA_NAME.claims WHERE session_id = id AND epoch = (operation->>'epoch')::bigint
  );
END $$;

CREATE FUNCTION SCHEMA_NAME.claim(id text, operation jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  held SCHEMA_NAME.claims;
BEGIN
  SELECT * INTO held FROM SCHEMA_NAME.claims WHERE session_id = id;
  IF FOUND AND (
    SCHEMA_NAME.is_live(held.renewed_at) OR held.epoch = (operation->>'keptEpoch')::bigint
  ) THEN
    RETURN jsonb_build_object('outcome', 'busy', 'brief', held.brief);
  END IF;

  DELETE FROM SCHEMA_NAME.claims WHERE session_id = id;
  INSERT INTO SCHEMA_NAME.claims VALUES (
    id, nextval('SCHEMA_NAME.epochs'), operation->>'holder', (operation->>'brief')::boolean,
    clock_timestamp()
  ) RETURNING * INTO held;
  RETURN jsonb_build_object(
    'outcome', 'claimed',
    'epoch', held.epoch,
    'inboxSequence', coalesce(
      (SELECT inbox_sequence FROM SCHEMA_NAME.sessions WHERE session_id = id), 0
    )
  );
END $$;

CREATE FUNCTION SCHEMA_NAME.append(id text, operation jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  head record;
  misplaced record;
  now_read integer;
  releases boolean := coalesce((operation->>'release')::boolean, false);
BEGIN
  IF NOT SCHEMA_NAME.holds(id, operation) THEN RETURN '{"outcome": "lost"}'; END IF;

  SELECT coalesce(sequence, 0) AS sequence, coalesce(inbox_sequence, 0) AS inbox_sequence,
    coalesce(inbox_read, 0) AS inbox_read
  INTO head FROM (SELECT) AS always LEFT JOIN SCHEMA_NAME.sessions ON session_id = id;

  SELECT head.sequence + place AS expected, item->'sequence' AS given INTO misplaced
  FROM jsonb_array_elements(operation->'records') WITH ORDINALITY AS records (item, place)
  WHERE item->'sequence' IS DISTINCT FROM to_jsonb(head.sequence + place) LIMIT 1;
  IF FOUND THEN RETURN to_jsonb(misplaced) || '{"outcome": "conflict"}'; END IF;

  now_read := greatest(
    head.inbox_read, least((operation->>'inboxRead')::numeric, head.inbox_sequence)
  );
  IF (releases AND now_read < head.inbox_sequence) OR EXISTS (
    SELECT FROM jsonb_array_elements(operation->'guards') AS guard
    WHERE (guard->>'inboxSequence')::numeric
      < (SELECT inbox_sequence FROM SCHEMA_NAME.sessions WHERE session_id = guard->>'sessionId')
  ) THEN
    RETURN '{"outcome": "refused"}';
  END IF;

  INSERT INTO SCHEMA_NAME.events
  SELECT id, (item->>'sequence')::integer, item->>'body', item->>'hash',
    item->'seal'->>'keyId', item->'seal'->>'signature'
  FROM jsonb_array_elements(operation->'records') AS item;

  INSERT INTO SCHEMA_NAME.sessions VALUES (
    id, head.sequence + jsonb_array_length(operation->'records'), head.inbox_sequence, now_read,
    operation->>'status', coalesce((operation->>'due')::boolean, false),
    (operation->>'time')::double precision
  ) ON CONFLICT (session_id) DO UPDATE SET
    sequence = excluded.sequence, inbox_read = excluded.inbox_read, status = excluded.status,
    due = excluded.due, updated_at = excluded.updated_at;

  IF now_read > head.inbox_read THEN
    DELETE FROM SCHEMA_NAME.inbox WHERE session_id = id AND sequence <= now_read;
  END IF;
  IF releases THEN DELETE FROM SCHEMA_NAME.claims WHERE session_id = id; END IF;
  RETURN '{"outcome": "done"}';
END $$;

CREATE FUNCTION SCHEMA_NAME.send(id text, operation jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  expected integer := 1 + coalesce(
    (SELECT inbox_sequence FROM SCHEMA_NAME.sessions WHERE session_id = id), 0
  );
BEGIN
  IF operation->'sequence' IS DISTINCT FROM to_jsonb(expected) THEN
    RETURN '{"outcome": "refused"}';
  END IF;
  INSERT INTO SCHEMA_NAME.inbox VALUES (
    id, expected, operation->>'body', operation->'seal'->>'keyId', operation->'seal'->>'signature'
  );
  INSERT INTO SCHEMA_NAME.sessions (session_id, inbox_sequence) VALUES (id, expected)
  ON CONFLICT (session_id) DO UPDATE SET inbox_sequence = expected;
  RETURN '{"outcome": "done"}';
END $$;

CREATE FUNCTION SCHEMA_NAME.apply(id text, operation jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  CASE operation->>'kind'
    WHEN 'claim' THEN RETURN SCHEMA_NAME.claim(id, operation);
    WHEN 'append' THEN RETURN SCHEMA_NAME.append(id, operation);
    WHEN 'send' THEN RETURN SCHEMA_NAME.send(id, operation);
    WHEN 'abandon' THEN
      DELETE FROM SCHEMA_NAME.claims
      WHERE session_id = id AND epoch = (operation->>'epoch')::bigint;
    WHEN 'delete' THEN
      IF NOT SCHEMA_NAME.holds(id, operation) THEN RETURN '{"outcome": "lost"}'; END IF;
      DELETE FROM SCHEMA_NAME.events WHERE session_id = id;
      DELETE FROM SCHEMA_NAME.inbox WHERE session_id = id;
      DELETE FROM SCHEMA_NAME.blobs WHERE session_id = id;
      DELETE FROM SCHEMA_NAME.sessions WHERE session_id = id;
      DELETE FROM SCHEMA_NAME.claims WHERE session_id = id;
    WHEN 'put_blob' THEN
      INSERT INTO SCHEMA_NAME.blobs VALUES (
        id, sha256(convert_to(operation->>'key', 'UTF8')), decode(operation->>'base64', 'base64')
      ) ON CONFLICT (session_id, key_digest) DO UPDATE SET bytes = excluded.bytes;
    WHEN 'clear_blobs' THEN
      DELETE FROM SCHEMA_NAME.blobs WHERE session_id = id;
  END CASE;
  RETURN '{"outcome": "done"}';
END $$;

CREATE PROCEDURE SCHEMA_NAME.write(client_format integer, batch jsonb, INOUT results jsonb)
LANGUAGE plpgsql AS $$
DECLARE
  lock_key bigint;
  operation jsonb;
  result jsonb;
  notices text[] := '{}';
BEGIN
  COMMIT; SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  SET LOCAL lock_timeout = '5s';
  IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
  IF client_format <> (SELECT format FROM SCHEMA_NAME.journal) THEN
    RAISE 'this process writes format %', client_format USING ERRCODE = 'TG001';
  END IF;

  -- Guarded sessions are locked too, or a send could land between a guard's check and the
  -- commit. They may have no row to lock. All writers lock in one order, so none deadlocks.
  FOR lock_key IN
    SELECT DISTINCT hashtextextended('SCHEMA_NAME' || (id #>> '{}'), 0) FROM (
      SELECT jsonb_path_query(batch, '$[*].sessionId')
      UNION ALL SELECT jsonb_path_query(batch, '$[*].guards[*].sessionId')
    ) AS ids (id) ORDER BY 1
  LOOP
    PERFORM pg_advisory_xact_lock(lock_key);
  END LOOP;

  results := '[]';
  FOR operation IN SELECT jsonb_array_elements(batch) LOOP
    result := SCHEMA_NAME.apply(operation->>'sessionId', operation);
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
  PERFORM pg_notify(btrim('SCHEMA_NAME', '"'), notice) FROM unnest(notices) AS notice;
  COMMIT;
END $$;

-- It skips a claim that is being written, and so can never be part of a deadlock.
CREATE PROCEDURE SCHEMA_NAME.renew(ids text[], kept_epochs bigint[]) LANGUAGE plpgsql AS $$
BEGIN
  COMMIT; SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  SET LOCAL synchronous_commit = off;
  UPDATE SCHEMA_NAME.claims SET renewed_at = clock_timestamp() WHERE session_id IN (
    SELECT session_id FROM SCHEMA_NAME.claims WHERE session_id = ANY (ids) AND epoch = ANY (kept_epochs)
    FOR UPDATE SKIP LOCKED
  );
  COMMIT;
END $$;
