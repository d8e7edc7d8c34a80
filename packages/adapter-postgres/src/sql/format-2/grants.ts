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
        'GRANT %s ON ${schema}.call_keys, ${schema}.charges, ${schema}.totals, ${schema}.totals_secret TO %s',
        granted.privilege_type,
        CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END
      );
    END LOOP;
  END $$;
`;
