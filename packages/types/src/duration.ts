import ms from 'ms';

/** A bare number has no unit, and `1M` could be a month or a minute. */
const AMBIGUOUS = /[\dM]$/;

/** The milliseconds of a duration such as `24h` or `7d`, if the text is one. */
export function durationMs(text: string): number | undefined {
  const length = text && !AMBIGUOUS.test(text) ? Math.round(ms(text as ms.StringValue)) : 0;
  return length > 0 && Number.isSafeInteger(length) ? length : undefined;
}
