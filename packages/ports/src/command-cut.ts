import type { Redactor } from '@tollgate/types';
import type { ProcessInvocation, ProcessResult } from './workspace.ts';

/** How much of a secret can lie past a cut, and still be known for one. */
const MARGIN_BYTES = 16 * 1024;
const GAP = /\n\[(\d+) bytes left out\]\n/;

/** How many characters the first bytes of a text hold. */
const charactersIn = (text: string, bytes: number): number =>
  new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes))).read;

/**
 * Runs a program with its output cut beside a secret, never through one: half of it would not be
 * recognised later. The output is not redacted here, since the handler may need it as it is.
 */
export async function runWithWholeSecrets(
  run: (invocation: ProcessInvocation) => Promise<ProcessResult>,
  invocation: ProcessInvocation,
  redactor: Redactor,
): Promise<ProcessResult> {
  const { maxOutputBytes } = invocation;
  // The workspace refuses what is no count.
  if (!(maxOutputBytes >= 0)) return run(invocation);
  const result = await run({ ...invocation, maxOutputBytes: maxOutputBytes + 2 * MARGIN_BYTES });
  const { output } = result;
  const sizeBytes = Buffer.byteLength(output);
  if (sizeBytes <= maxOutputBytes) return result;

  let headEnd = charactersIn(output, Math.ceil(maxOutputBytes / 2));
  let tailStart = charactersIn(output, sizeBytes - Math.floor(maxOutputBytes / 2) - 1);
  tailStart += (output.codePointAt(tailStart) ?? 0) > 0xffff ? 2 : 1;
  for (const [start, end] of redactor.find(output)) {
    if (start < headEnd && headEnd < end) headEnd = start;
    if (start < tailStart && tailStart < end) tailStart = end;
  }
  const middle = output.slice(headEnd, tailStart);
  const [gap = '', alreadyOmitted = 0] = (result.truncated && GAP.exec(middle)) || [];
  const omittedBytes = Buffer.byteLength(middle) - gap.length + Number(alreadyOmitted);
  const [head, tail] = [output.slice(0, headEnd), output.slice(tailStart)];
  return {
    ...result,
    output: `${head}\n[${omittedBytes} bytes left out]\n${tail}`,
    truncated: true,
  };
}
