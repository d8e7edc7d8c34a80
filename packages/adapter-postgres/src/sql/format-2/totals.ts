/** What limits have been charged, and how it is summed. Amounts are in billionths. */
export const totals = (schema: string): string => `
  -- Without an extension, a UUID is the only strong randomness. Each has 122 bits.
  CREATE TABLE ${schema}.totals_secret AS SELECT sha256(
    uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())
  ) AS secret;

  CREATE TABLE ${schema}.totals (
    total_id text COLLATE "C" PRIMARY KEY,
    tenant text COLLATE "C" NOT NULL,
    rule text COLLATE "C" NOT NULL,
    since double precision NOT NULL,
    -- That of its charges after since.
    sum numeric NOT NULL,
    -- None of its charges is later.
    latest_at double precision NOT NULL,
    charges bigint NOT NULL
  ) WITH (fillfactor = 80);
  CREATE INDEX ON ${schema}.totals (tenant, rule, total_id);

  CREATE TABLE ${schema}.charges (
    idempotency_key text COLLATE "C",
    rule text COLLATE "C",
    total_id text COLLATE "C" NOT NULL,
    amount numeric NOT NULL,
    max numeric NOT NULL,
    at double precision NOT NULL,
    until double precision,
    while_running boolean NOT NULL,
    holders text[] NOT NULL,
    session_id text COLLATE "C",
    serial bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (idempotency_key, rule)
  );
  CREATE INDEX ON ${schema}.charges (total_id, at, serial);
  CREATE INDEX ON ${schema}.charges (until) WHERE until IS NOT NULL;
  CREATE INDEX ON ${schema}.charges (session_id) WHERE session_id IS NOT NULL;

  CREATE FUNCTION ${schema}.sum_between(id text, low double precision, high double precision)
  RETURNS numeric LANGUAGE plpgsql STABLE AS $$
  BEGIN
    IF low >= high THEN RETURN 0; END IF;
    RETURN (
      SELECT coalesce(sum(amount), 0) FROM ${schema}.charges
      WHERE total_id = id AND at > low AND at <= high
    );
  END $$;

  -- Reads the charges between the running sum's start and this one, or the window if that is
  -- shorter. It is stable, and so sees one moment.
  CREATE FUNCTION ${schema}.sum_since(id text, start double precision, except_key text)
  RETURNS numeric LANGUAGE plpgsql STABLE AS $$
  DECLARE
    total ${schema}.totals;
    own record;
  BEGIN
    SELECT * INTO total FROM ${schema}.totals WHERE total_id = id;
    IF NOT FOUND THEN RETURN 0; END IF;
    IF total.latest_at - start < abs(start - total.since) THEN
      total.sum := ${schema}.sum_between(id, start, total.latest_at);
    ELSE
      total.sum := total.sum + ${schema}.sum_between(id, start, total.since)
        - ${schema}.sum_between(id, total.since, start);
    END IF;
    FOR own IN SELECT * FROM ${schema}.charges WHERE idempotency_key = except_key LOOP
      IF own.total_id = id AND own.at > start THEN total.sum := total.sum - own.amount; END IF;
    END LOOP;
    RETURN total.sum;
  END $$;
`;
