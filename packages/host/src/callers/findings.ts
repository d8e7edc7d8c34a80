/** What is wrong with a session or a store, as part of a response that has succeeded. */
interface Finding {
  readonly code: string;
  readonly message: string;
}

/** A finding as a caller may read it. A store's own words for damage name its files or its address. */
export function withoutLocation<One extends Finding>(finding: One): One {
  if (finding.code !== 'journal_corrupt') return finding;
  return { ...finding, message: "A part of the database is damaged. Tell the server's operator." };
}
