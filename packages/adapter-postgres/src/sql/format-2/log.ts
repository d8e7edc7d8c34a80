/** The receipt log. Its one row in `log` is the head, whose lists and hold are JSON. */
export const log = (schema: string): string => `
  CREATE TABLE ${schema}.log (
    revision bigint NOT NULL,
    size bigint NOT NULL,
    checkpoint text,
    edge json NOT NULL,
    hold text,
    ended_origins json NOT NULL
  );
  INSERT INTO ${schema}.log VALUES (0, 0, NULL, '[]', NULL, '[]');

  CREATE TABLE ${schema}.log_leaves (
    position bigint PRIMARY KEY,
    body text NOT NULL,
    session_id text COLLATE "C",
    call_id text COLLATE "C"
  );
  CREATE INDEX ON ${schema}.log_leaves (session_id, call_id) WHERE session_id IS NOT NULL;

  CREATE TABLE ${schema}.log_nodes (
    level integer,
    position bigint,
    hash text NOT NULL,
    PRIMARY KEY (level, position)
  );

  -- False, with nothing changed, if the log has another revision.
  CREATE FUNCTION ${schema}.extend_log(append jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
  DECLARE
    added integer := jsonb_array_length(append->'leaves');
    start bigint;
  BEGIN
    IF append IS NULL THEN RETURN true; END IF;
    UPDATE ${schema}.log SET revision = revision + 1, size = size + added,
      checkpoint = append->>'checkpoint', edge = append->'edge'
    WHERE revision = (append->>'revision')::bigint RETURNING size - added INTO start;
    IF NOT FOUND THEN RETURN false; END IF;

    INSERT INTO ${schema}.log_leaves
    SELECT start + place - 1, leaf->>'body', leaf->>'sessionId', leaf->>'callId'
    FROM jsonb_array_elements(append->'leaves') WITH ORDINALITY AS leaves (leaf, place);
    INSERT INTO ${schema}.log_nodes
    SELECT (node->>'level')::integer, (node->>'index')::bigint, node->>'hash'
    FROM jsonb_array_elements(append->'nodes') AS node;
    RETURN true;
  END $$;

  CREATE FUNCTION ${schema}.set_hold(change jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
  BEGIN
    UPDATE ${schema}.log
    SET revision = revision + 1, hold = change->>'hold', ended_origins = change->'endedOrigins'
    WHERE revision = (change->>'revision')::bigint;
    RETURN FOUND;
  END $$;
`;
