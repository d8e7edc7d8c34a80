import type { ReactNode } from 'react';

/** What stands in for a list that has nothing in it. */
export function Empty({
  title,
  children,
}: {
  readonly title: string;
  readonly children: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p className="quiet">{children}</p>
    </div>
  );
}
