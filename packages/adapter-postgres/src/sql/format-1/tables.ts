/** The tables of format 1. Bodies are `text`, since `jsonb` would change the bytes that are signed. */
export const tables = (schema: string): string => `
  CREATE TABLE ${schema}.journal (format integer NOT NULL, first_key_id text);
  INSERT INTO ${schema}.journal VALUES (0, NULL);

  CREATE TABLE ${schema}.sessions (
    session_id text COLLATE "C" PRIMARY KEY,
    sequence integer NOT NULL DEFAULT 0,
    inbox_sequence integer NOT NULL DEFAULT 0,
    inbox_read integer NOT NULL DEFAULT 0,
    status text,
    due boolean NOT NULL DEFAULT false,
    updated_at double precision
  ) WITH (fillfactor = 80);
  CREATE INDEX ON ${schema}.sessions (status, session_id);
  CREATE INDEX ON ${schema}.sessions (session_id) WHERE due OR inbox_sequence > inbox_read;

  CREATE TABLE ${schema}.events (
    session_id text COLLATE "C",
    sequence integer,
    body text NOT NULL,
    hash text NOT NULL,
    key_id text,
    signature text,
    PRIMARY KEY (session_id, sequence)
  );

  CREATE TABLE ${schema}.inbox (
    session_id text COLLATE "C",
    sequence integer,
    body text NOT NULL,
    key_id text NOT NULL,
    signature text NOT NULL,
    PRIMARY KEY (session_id, sequence)
  );

  CREATE SEQUENCE ${schema}.epochs;
  CREATE TABLE ${schema}.claims (
    session_id text COLLATE "C" PRIMARY KEY,
    epoch bigint NOT NULL,
    holder text NOT NULL,
    brief boolean NOT NULL,
    renewed_at timestamptz NOT NULL
  ) WITH (fillfactor = 50);

  -- An index entry holds under 3 kB, and a key may be longer.
  CREATE TABLE ${schema}.blobs (
    session_id text COLLATE "C",
    key_digest bytea,
    bytes bytea NOT NULL,
    PRIMARY KEY (session_id, key_digest)
  );
`;
