/**
 * The write that is as format 1 had it. It runs with its session locked, and refuses by its result
 * before it changes anything, so that a refusal does not undo the writes beside it.
 */
export const operations = (schema: string): string => `
  CREATE FUNCTION ${schema}.send(id text, operation jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
  DECLARE
    expected integer := 1 + coalesce(
      (SELECT inbox_sequence FROM ${schema}.sessions WHERE session_id = id), 0
    );
  BEGIN
    IF operation->'sequence' IS DISTINCT FROM to_jsonb(expected) THEN
      RETURN '{"outcome": "refused"}';
    END IF;
    INSERT INTO ${schema}.inbox VALUES (
      id, expected, operation->>'body', operation->'seal'->>'keyId', operation->'seal'->>'signature'
    );
    INSERT INTO ${schema}.sessions (session_id, inbox_sequence) VALUES (id, expected)
    ON CONFLICT (session_id) DO UPDATE SET inbox_sequence = expected;
    RETURN '{"outcome": "done"}';
  END $$;
`;
