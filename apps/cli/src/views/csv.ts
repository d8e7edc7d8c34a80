import type { ListedCall } from '@tollgate/runtime';
import { stringify } from 'csv-stringify/sync';
import { argsOf } from './lists.ts';

/** The library's own guard looks only at the first character, and a spreadsheet may skip blanks. */
const FORMULA = /^[\t\r]|^[\s\p{Cc}\p{Default_Ignorable_Code_Point}]*[=+\-@＝＋－＠﹦﹢﹣﹫]/u;

const asText = (cell: string): string => (FORMULA.test(cell) ? `'${cell}` : cell);

function resultOf({ outcome }: ListedCall): string {
  if (outcome.status === 'success') return outcome.summary;
  return outcome.status === 'unknown' ? outcome.reason : (outcome.shown ?? outcome.error);
}

/** What was given with the answers that counted, a line for each. */
const reasonsOf = ({ governance: { answers = [] } }: ListedCall): string =>
  answers.flatMap(({ reason, hadEffect }) => (hadEffect && reason) || []).join('\n');

const COLUMNS: Readonly<Record<string, (call: ListedCall) => string | undefined>> = {
  time: ({ time }) => new Date(time).toISOString(),
  sessionId: ({ sessionId }) => sessionId,
  id: ({ id }) => id,
  tenant: ({ tenant }) => tenant,
  tool: ({ tool }) => tool,
  status: ({ status }) => status,
  decision: ({ governance }) => governance.verdict?.decision,
  rules: ({ governance }) => governance.verdict?.rules.join(', '),
  caller: ({ governance }) => governance.caller,
  approvers: ({ governance }) => governance.approvers.map(({ id }) => id).join(', '),
  arguments: (call) => JSON.stringify(argsOf(call)),
  attributes: ({ attributes }) => JSON.stringify(attributes),
  code: ({ outcome }) => (outcome.status === 'failure' ? outcome.code : undefined),
  result: resultOf,
  idempotencyKey: ({ idempotencyKey }) => idempotencyKey,
  reasons: reasonsOf,
};

/** Rows of RFC 4180. A cell that could be taken for a formula begins with an apostrophe. */
export function callsCsv(calls: readonly ListedCall[], hasHeader: boolean): string {
  const rows = calls.map((call) => Object.values(COLUMNS).map((cellOf) => cellOf(call)));
  return stringify(hasHeader ? [Object.keys(COLUMNS), ...rows] : rows, {
    record_delimiter: 'windows',
    quoted_match: /[\r\n\t;]/,
    cast: { string: asText },
  });
}
