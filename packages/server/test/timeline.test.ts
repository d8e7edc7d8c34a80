import { expect, it } from 'vitest';
import { layOut, spansOf } from '../console/session/spans.ts';

const HOUR = 3_600_000;
const eventsOf = (...lines) =>
  lines.map(([time, type, callId], id) => ({ id, time, type, callId }));

it('keeps overlaps and proportions, and draws an hour’s wait as one break', () => {
  const events = eventsOf(
    [0, 'run_started'],
    [100, 'model_response'],
    [100, 'call_started', 'a'],
    [100, 'call_started', 'b'],
    [300, 'call_finished', 'b'],
    [500, 'call_finished', 'a'],
    [500, 'run_ended'],
    [HOUR, 'run_started'],
    [HOUR, 'call_started', 'c'],
    [HOUR + 500, 'call_finished', 'c'],
  );
  const { bars, breaks } = layOut(spansOf(events, 2 * HOUR));
  const inMs = (share) => Math.round(share * 1050);
  expect(bars.map(({ span, left, width }) => [span.callId, inMs(left), inMs(width)])).toEqual([
    [undefined, 0, 100],
    ['a', 100, 400],
    ['b', 100, 200],
    ['c', 550, 500],
  ]);
  expect(breaks.map(inMs)).toEqual([525]);
});

it('does not count the time that a server was down as a call’s', () => {
  const started = eventsOf([0, 'run_started'], [10, 'call_started', 'a']);
  expect(spansOf(started, 70)).toMatchObject([{ state: 'open', end: 70 }]);
  const resumed = [...started, ...eventsOf([HOUR, 'run_started'])];
  expect(spansOf(resumed, HOUR)).toMatchObject([{ state: 'cut', end: 10 }]);
});

it('ends the attempt of a direct call that is started again', () => {
  const events = eventsOf([10, 'call_started', 'a'], [HOUR, 'call_started', 'a']);
  expect(spansOf(events, HOUR + 5)).toMatchObject([
    { state: 'cut', end: 10 },
    { state: 'open', end: HOUR + 5 },
  ]);
});
