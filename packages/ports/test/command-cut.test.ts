import { Redactor } from '@tollgate/types/internal';
import { expect, test } from 'vitest';
import { runWithWholeSecrets } from '../src/internal.ts';

const SECRET = 'QZQZ-9999-QZQZ';
const redactor = new Redactor([SECRET]);

test('output is never cut through a secret or a character, and keeps to its limit', async () => {
  const output = `é😀${SECRET}`.repeat(20);
  const run = async () => ({ output, truncated: false });
  for (let maxOutputBytes = 0; maxOutputBytes < 100; maxOutputBytes++) {
    const result = await runWithWholeSecrets(run, { maxOutputBytes }, redactor);
    const [head, omitted, tail] = result.output.split(/\n\[(\d+) bytes left out]\n/);
    expect(redactor.redact(`${head} ${tail}`)).not.toMatch(/[QZ9-]/);
    expect(result.output.isWellFormed() && result.truncated).toBe(true);
    expect(Buffer.byteLength(head + tail)).toBeLessThanOrEqual(maxOutputBytes);
    expect(Buffer.byteLength(head + tail) + Number(omitted)).toBe(Buffer.byteLength(output));
  }
});
