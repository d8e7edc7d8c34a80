import type { ReactNode } from 'react';

/** What went wrong, if anything did. */
export function Problem({ error }: { readonly error: Error | undefined }): ReactNode {
  if (!error) return undefined;
  return (
    <p className="notice bad" role="alert">
      {error.message}
    </p>
  );
}
