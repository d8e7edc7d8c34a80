import type { RuntimeEvent } from '@tollgate/types';

/** A pause longer than this is drawn as a break, so that an hour's wait does not flatten the work. */
const MAX_DRAWN_PAUSE_MS = 250;
/** A break's width, as a share of the working time. */
const BREAK_SHARE = 0.05;

/** One model response, or one attempt at a call. */
export interface Span {
  readonly id: string;
  /** Missing for the model. */
  readonly callId?: string;
  readonly start: number;
  end: number;
  /** `cut`: its process died, so its end is not known. */
  state: 'open' | 'closed' | 'cut';
}

/** What ran when. A call that is still open lasts until `now`. */
export function spansOf(events: readonly RuntimeEvent[], now: number): Span[] {
  const spans: Span[] = [];
  const open = new Map<string, Span>();
  let lastTime = 0;
  const close = (span: Span, end: number, state: Span['state']): void =>
    void Object.assign(span, { end, state });

  for (const event of events) {
    const { id, time } = event;
    if ('inboxSequence' in event) continue;
    if (event.type === 'model_response')
      spans.push({ id, start: lastTime, end: time, state: 'closed' });
    if (event.type === 'call_started' || event.type === 'call_reconciled') {
      // A direct call has no run, so only its recovery says that its process died.
      const earlier = open.get(event.callId);
      if (earlier) close(earlier, lastTime, 'cut');
      open.delete(event.callId);
    }
    if (event.type === 'call_started') {
      const span: Span = {
        id,
        callId: event.callId,
        start: time,
        end: Math.max(time, now),
        state: 'open',
      };
      spans.push(span);
      open.set(event.callId, span);
    }
    if (event.type === 'call_finished') {
      const span = open.get(event.callId);
      if (span) close(span, time, 'closed');
      open.delete(event.callId);
    }
    if (event.type === 'run_ended' || event.type === 'run_started') {
      const hasEnded = event.type === 'run_ended';
      for (const span of open.values())
        close(span, hasEnded ? time : lastTime, hasEnded ? 'closed' : 'cut');
      open.clear();
    }
    lastTime = time;
  }
  return spans;
}

/** Where spans and breaks stand on one axis, each as a share of its length. */
export interface Layout {
  readonly bars: readonly { readonly span: Span; readonly left: number; readonly width: number }[];
  readonly breaks: readonly number[];
}

/** Lays spans out to scale, apart from the long pauses between them. What overlapped still does. */
export function layOut(spans: readonly Span[]): Layout {
  const placed: { span: Span; offsetMs: number; breaksBefore: number }[] = [];
  const breakOffsetsMs: number[] = [];
  const sorted = spans.toSorted((one, other) => one.start - other.start);
  let origin = sorted[0]?.start ?? 0;
  let reach = origin;
  for (const span of sorted) {
    if (span.start - reach > MAX_DRAWN_PAUSE_MS) {
      breakOffsetsMs.push(reach - origin);
      origin += span.start - reach;
    }
    placed.push({ span, offsetMs: span.start - origin, breaksBefore: breakOffsetsMs.length });
    reach = Math.max(reach, span.end);
  }
  const workingMs = Math.max(reach - origin, 1);
  const breakMs = workingMs * BREAK_SHARE;
  const totalMs = workingMs + breakOffsetsMs.length * breakMs;
  return {
    bars: placed.map(({ span, offsetMs, breaksBefore }) => ({
      span,
      left: (offsetMs + breaksBefore * breakMs) / totalMs,
      width: (span.end - span.start) / totalMs,
    })),
    breaks: breakOffsetsMs.map((offsetMs, index) => (offsetMs + (index + 0.5) * breakMs) / totalMs),
  };
}
