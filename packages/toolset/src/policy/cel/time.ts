const SECOND = 1_000_000_000n;

/** The nanoseconds in each unit of a duration. */
export const UNITS = {
  h: 3600n * SECOND,
  m: 60n * SECOND,
  s: SECOND,
  ms: 1_000_000n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ns: 1n,
} as const;

const DURATION = /^[+-]?(0|((\d+(\.\d*)?|\.\d+)(h|ms?|[uµμn]?s))+)$/;
const DURATION_PART = /(\d*)\.?(\d*)(h|ms?|[uµμn]?s)/g;
const RFC_3339 = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)$/;
const OFFSET = /^([+-]?)([01]?\d|2[0-3]):([0-5]\d)(?::(\d\d))?$/;
const FIRST_SECOND = -62_135_596_800n;
const LAST_SECOND = 253_402_300_799n;
const DAY_MS = 86_400_000;
const MAX_DURATION_CHARACTERS = 200;

const fractionOf = (nanos: bigint): string =>
  `.${String(nanos).padStart(9, '0')}`.replace(/\.?0*$/, '');

/** A span of time, in nanoseconds that fit 64 bits. */
export class Duration {
  readonly nanos: bigint;

  constructor(nanos: bigint) {
    if (BigInt.asIntN(64, nanos) !== nanos) throw new Error('a duration is out of range');
    this.nanos = nanos;
  }

  static parse(text: string): Duration {
    if (text.length > MAX_DURATION_CHARACTERS || !DURATION.test(text)) {
      throw new Error(`${JSON.stringify(text)} is not a duration, such as "90s" or "24h"`);
    }
    let nanos = 0n;
    for (const [, whole = '', fraction = '', unit] of text.matchAll(DURATION_PART)) {
      const scaled = BigInt(whole + fraction) * UNITS[unit as keyof typeof UNITS];
      nanos += scaled / 10n ** BigInt(fraction.length);
    }
    return new Duration(text.startsWith('-') ? -nanos : nanos);
  }

  toString(): string {
    const [sign, size] = this.nanos < 0 ? ['-', -this.nanos] : ['', this.nanos];
    return `${sign}${size / SECOND}${fractionOf(size % SECOND)}s`;
  }
}

function offsetSeconds(text: string): number | undefined {
  const [, sign, hours, minutes, seconds = 0] = OFFSET.exec(text) ?? [];
  if (hours === undefined) return undefined;
  return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** How far a zone, given by its name or as `+05:30`, is ahead of UTC at a moment. */
function zoneSeconds(timeZone: string, atMs: number): number {
  const fixed = timeZone === 'UTC' ? 0 : offsetSeconds(timeZone);
  if (fixed !== undefined) return fixed;
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  const [, offset = ''] = format.format(atMs).split('GMT');
  return offsetSeconds(offset) ?? 0;
}

/** A moment from the year 1 to 9999, in nanoseconds since 1970. Nothing here reads the host's zone. */
export class Timestamp {
  readonly nanos: bigint;
  /** Whole seconds since 1970, rounded down. */
  readonly seconds: bigint;

  constructor(nanos: bigint) {
    this.nanos = nanos;
    this.seconds = (nanos - FIRST_SECOND * SECOND) / SECOND + FIRST_SECOND;
    if (nanos < FIRST_SECOND * SECOND || this.seconds > LAST_SECOND) {
      throw new Error('a timestamp is out of range');
    }
  }

  static at(unixMs: number): Timestamp {
    return new Timestamp(BigInt(Math.floor(unixMs)) * UNITS.ms);
  }

  static parse(text: string): Timestamp {
    const [, clock = '', fraction = '', zone = ''] = RFC_3339.exec(text) ?? [];
    const offset = zone === 'Z' ? 0 : offsetSeconds(zone);
    const date = new Date(`${clock}Z`);
    // JavaScript takes February 31 for a day in March, so the date must come back as it was given.
    if (
      offset === undefined ||
      Number.isNaN(date.getTime()) ||
      !date.toISOString().startsWith(clock)
    ) {
      const form = 'a real date and time with its offset, such as "2027-06-01T03:00:00Z"';
      throw new Error(`${JSON.stringify(text)} is not ${form}`);
    }
    const seconds = BigInt(date.getTime() / 1000 - offset);
    return new Timestamp(seconds * SECOND + BigInt(fraction.slice(0, 9).padEnd(9, '0')));
  }

  /** A date whose UTC fields are what the clocks of a zone show. */
  clockIn(timeZone: string): Date {
    const atMs =
      Number(this.seconds) * 1000 + Number((this.nanos - this.seconds * SECOND) / UNITS.ms);
    return new Date(atMs + zoneSeconds(timeZone, atMs) * 1000);
  }

  toString(): string {
    const clock = this.clockIn('UTC').toISOString().slice(0, 19);
    return `${clock}${fractionOf(this.nanos - this.seconds * SECOND)}Z`;
  }
}

/** A timestamp's accessors, over the result of `clockIn`. */
export const CLOCK_FIELDS: Readonly<Record<string, (clock: Date) => number>> = {
  getFullYear: (clock) => clock.getUTCFullYear(),
  getMonth: (clock) => clock.getUTCMonth(),
  getDate: (clock) => clock.getUTCDate(),
  getDayOfMonth: (clock) => clock.getUTCDate() - 1,
  getDayOfWeek: (clock) => clock.getUTCDay(),
  getDayOfYear: (clock) => (clock.getTime() - new Date(clock).setUTCMonth(0, 1)) / DAY_MS,
  getHours: (clock) => clock.getUTCHours(),
  getMinutes: (clock) => clock.getUTCMinutes(),
  getSeconds: (clock) => clock.getUTCSeconds(),
  getMilliseconds: (clock) => clock.getUTCMilliseconds(),
};
