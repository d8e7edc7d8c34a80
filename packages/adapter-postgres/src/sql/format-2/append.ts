/**
 * A commit. It runs with its sessions locked, and refuses by its result before it changes anything,
 * so that a refusal does not undo the writes beside it.
 */
export const append = (schema: string): string => `
  ALTER TABLE ${schema}.sessions ADD COLUMN due_at double precision;
  CREATE INDEX ON ${schema}.sessions (due_at) WHERE due_at IS NOT NULL;

  CREATE OR REPLACE FUNCTION ${schema}.append(id text, operation jsonb) RETURNS jsonb
  LANGUAGE plpgsql AS $$
  DECLARE
    head record;
    misplaced record;
    now_read integer;
    releases boolean := coalesce((operation->>'release')::boolean, false);
  BEGIN
    IF NOT ${schema}.holds(id, operation) THEN RETURN '{"outcome": "lost"}'; END IF;

    SELECT coalesce(sequence, 0) AS sequence, coalesce(inbox_sequence, 0) AS inbox_sequence,
      coalesce(inbox_read, 0) AS inbox_read
    INTO head FROM (SELECT) AS always LEFT JOIN ${schema}.sessions ON session_id = id;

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
        < (SELECT inbox_sequence FROM ${schema}.sessions WHERE session_id = guard->>'sessionId')
    ) THEN
      RETURN '{"outcome": "refused"}';
    END IF;

    INSERT INTO ${schema}.events
    SELECT id, (item->>'sequence')::integer, item->>'body', item->>'hash',
      item->'seal'->>'keyId', item->'seal'->>'signature'
    FROM jsonb_array_elements(operation->'records') AS item;

    INSERT INTO ${schema}.sessions VALUES (
      id, head.sequence + jsonb_array_length(operation->'records'), head.inbox_sequence, now_read,
      operation->>'status', coalesce((operation->>'due')::boolean, false),
      (operation->>'time')::double precision, (operation->>'dueAt')::double precision
    ) ON CONFLICT (session_id) DO UPDATE SET
      sequence = excluded.sequence, inbox_read = excluded.inbox_read, status = excluded.status,
      due = excluded.due, updated_at = excluded.updated_at, due_at = excluded.due_at;

    IF now_read > head.inbox_read THEN
      DELETE FROM ${schema}.inbox WHERE session_id = id AND sequence <= now_read;
    END IF;
    IF releases THEN DELETE FROM ${schema}.claims WHERE session_id = id; END IF;
    RETURN '{"outcome": "done"}';
  END $$;
`;
