import { expect, test } from 'vitest';
import { temporalEngine } from '../src/index.ts';

test.each([
  ['address', undefined],
  ['address', 'http://127.0.0.1:7233'],
  ['taskQueue', 'a/session'],
  ['tls', { certificate: 'with no key' }],
  ['maxConcurrentRuns', 0],
  ['queue', 'misspelt'],
])('a bad %s (%j) is refused by name', (option, value) => {
  expect(() => temporalEngine({ address: '127.0.0.1:7233', [option]: value })).toThrow(
    expect.objectContaining({ code: 'options_invalid', path: [option] }),
  );
});
