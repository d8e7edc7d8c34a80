/** Which session each call's key belongs to. A key with none is spent: its session was deleted. */
export const callKeys = (schema: string): string => `
  CREATE TABLE ${schema}.call_keys (key text COLLATE "C" PRIMARY KEY, session_id text COLLATE "C");
  CREATE INDEX ON ${schema}.call_keys (session_id) WHERE session_id IS NOT NULL;

  CREATE FUNCTION ${schema}.bind_key(id text, call_key text) RETURNS jsonb LANGUAGE plpgsql AS $$
  BEGIN
    INSERT INTO ${schema}.call_keys VALUES (call_key, id) ON CONFLICT DO NOTHING;
    RETURN jsonb_build_object(
      'outcome', 'bound',
      'sessionId', (SELECT session_id FROM ${schema}.call_keys WHERE key = call_key)
    );
  END $$;

  -- Puts back the bindings that a crash or a failover lost. If a rival has bound such a key
  -- elsewhere since, the holder loses the session that it was given, and so cannot act there too.
  CREATE FUNCTION ${schema}.restore_keys(operation jsonb) RETURNS void LANGUAGE plpgsql AS $$
  DECLARE
    told record;
  BEGIN
    FOR told IN SELECT * FROM jsonb_each_text(operation->'bindings') LOOP
      IF ${schema}.bind_key(told.value, told.key)->>'sessionId' IS DISTINCT FROM told.value THEN
        DELETE FROM ${schema}.claims
        WHERE session_id = told.value AND holder = operation->>'holder';
      END IF;
    END LOOP;
  END $$;
`;
