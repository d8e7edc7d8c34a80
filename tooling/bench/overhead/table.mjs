export const quantile = (values, q) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * q))];
export const median = (values) => quantile(values, 0.5);

const format = (v) =>
  typeof v !== 'number'
    ? v
    : v >= 100 || Number.isInteger(v)
      ? Math.round(v).toLocaleString('en-US')
      : v.toPrecision(3);

/** Prints an aligned Markdown table. */
export function printTable(header, rows) {
  const cells = [header, header.map(() => '---'), ...rows].map((row) => row.map(format));
  const widths = header.map((_, i) => Math.max(...cells.map((row) => row[i]?.length ?? 0)));
  for (const row of cells)
    console.log(
      `| ${widths.map((w, i) => (row[i] ?? '')[i ? 'padStart' : 'padEnd'](w)).join(' | ')} |`,
    );
}
