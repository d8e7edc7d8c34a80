import { expect, test } from 'vitest';
import { waitAskedMs } from '../src/http.ts';

test.for([
  ['0', 0],
  ['2', 2000],
  ['1.5', 1500],
  ['-1', undefined],
  ['', undefined],
  ['soon', undefined],
  ['Thu, 01 Jan 1970 00:00:00 GMT', undefined],
  [['1', '2'], undefined],
])('a Retry-After of %j asks for %s ms', ([header, expected]) => {
  expect(waitAskedMs(header)).toBe(expected);
});

test.for(['2001', '2101'])("a Retry-After date in %s is read on its sender's clock", (year) => {
  const at = (time) => new Date(`${year}-01-01T${time}Z`).toUTCString();
  expect(waitAskedMs(at('10:00:03'), at('10:00:00'))).toBe(3000);
});
