/** Does one write of a batch, with its sessions, keys and totals locked, and the index if it needs that. */
export const apply = (schema: string): string => `
  CREATE OR REPLACE FUNCTION ${schema}.apply(id text, operation jsonb) RETURNS jsonb
  LANGUAGE plpgsql AS $$
  DECLARE
    result jsonb := '{"outcome": "done"}';
    refused CONSTANT jsonb := '{"outcome": "refused"}';
  BEGIN
    CASE operation->>'kind'
      WHEN 'claim' THEN result := ${schema}.claim(id, operation);
      WHEN 'append' THEN
        IF operation ? 'charges' THEN
          result := ${schema}.append_charged(id, operation);
        ELSE
          result := ${schema}.append(id, operation);
        END IF;
        IF operation->'records' = '[]' THEN
          DELETE FROM ${schema}.sessions
          WHERE session_id = id AND sequence = 0 AND inbox_sequence = 0;
        ELSIF result->>'outcome' = 'done' THEN
          INSERT INTO ${schema}.index_marks (session_id) VALUES (id);
        END IF;
      WHEN 'send' THEN
        result := ${schema}.send(id, operation);
        IF result->>'outcome' = 'done' THEN
          INSERT INTO ${schema}.index_marks (session_id) VALUES (id);
        END IF;
      WHEN 'bind_key' THEN result := ${schema}.bind_key(id, operation->>'callKey');
      WHEN 'restore_keys' THEN PERFORM ${schema}.restore_keys(operation);
      WHEN 'abandon' THEN
        DELETE FROM ${schema}.claims WHERE session_id = id AND token = operation->>'token';
      WHEN 'delete' THEN
        IF NOT ${schema}.holds(id, operation) THEN RETURN '{"outcome": "lost"}'; END IF;
        IF NOT ${schema}.extend_log(operation->'append') THEN RETURN refused; END IF;
        UPDATE ${schema}.log_leaves SET session_id = NULL, call_id = NULL WHERE session_id = id;
        DELETE FROM ${schema}.index_entries WHERE session_id = id;
        DELETE FROM ${schema}.index_marks WHERE session_id = id;
        DELETE FROM ${schema}.outbox WHERE session_id = apply.id;
        DELETE FROM ${schema}.outbox_sessions WHERE session_id = id;
        DELETE FROM ${schema}.events WHERE session_id = id;
        DELETE FROM ${schema}.inbox WHERE session_id = id;
        DELETE FROM ${schema}.blobs WHERE session_id = id;
        DELETE FROM ${schema}.sessions WHERE session_id = id;
        DELETE FROM ${schema}.claims WHERE session_id = id;
        UPDATE ${schema}.call_keys SET session_id = NULL WHERE session_id = id;
        UPDATE ${schema}.charges SET session_id = NULL WHERE session_id = id;
      WHEN 'put_blob' THEN
        INSERT INTO ${schema}.blobs VALUES (
          id, sha256(convert_to(operation->>'key', 'UTF8')), decode(operation->>'base64', 'base64')
        ) ON CONFLICT (session_id, key_digest) DO UPDATE SET bytes = excluded.bytes;
      WHEN 'clear_blobs' THEN
        DELETE FROM ${schema}.blobs WHERE session_id = id;
      WHEN 'index' THEN IF NOT ${schema}.write_index(operation) THEN RETURN refused; END IF;
      WHEN 'mark' THEN PERFORM ${schema}.mark(${schema}.texts_at(operation, '$.sessionIds[*]'));
      WHEN 'clear_index' THEN PERFORM ${schema}.clear_index();
      WHEN 'set_hold' THEN IF NOT ${schema}.set_hold(operation) THEN RETURN refused; END IF;
      WHEN 'subscribe' THEN PERFORM ${schema}.subscribe(operation->'subscription');
      WHEN 'lapse' THEN PERFORM ${schema}.lapse((operation->>'now')::double precision);
      WHEN 'take' THEN result := ${schema}.take(operation);
      WHEN 'settle' THEN
        PERFORM ${schema}.settle(operation->>'name', operation->>'id', operation->'postponement');
    END CASE;
    RETURN result;
  END $$;
`;
