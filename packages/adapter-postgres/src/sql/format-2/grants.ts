const NEW_TABLES = [
  ...['call_keys', 'charges', 'totals', 'totals_secret'],
  ...['index_marks', 'index_entries', 'log', 'log_leaves', 'log_nodes'],
  ...['outbox', 'outbox_sessions', 'outbox_subscriptions'],
];

/** A role that was granted the tables one by one would otherwise be locked out by the upgrade. */
export const grants = (schema: string): string => `
  DO $$
  DECLARE
    granted record;
  BEGIN
    FOR granted IN
      SELECT acl.* FROM pg_class, aclexplode(relacl) AS acl
      WHERE oid = '${schema}.sessions'::regclass
    LOOP
      EXECUTE format(
        'GRANT %s ON ${NEW_TABLES.map((table) => `${schema}.${table}`).join()} TO %s',
        granted.privilege_type,
        CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END
      );
    END LOOP;
  END $$;
`;
