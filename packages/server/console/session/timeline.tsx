import type { RuntimeEvent } from '@tollgate/types';
import type { ReactNode } from 'react';
import type { Feed } from '../api/feed.ts';
import { toneOf } from '../parts/badge.tsx';
import { durationText, useNow } from '../parts/time.tsx';
import { layOut, spansOf } from './spans.ts';
import { gistOf } from './transcript.tsx';
import { callStateText } from './wording.ts';

const MAX_BARS = 40;
const REDRAW_INTERVAL_MS = 250;

const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;

interface Props {
  readonly events: readonly RuntimeEvent[];
  readonly calls: Feed['calls'];
  readonly isRunning: boolean;
}

/** A bar for each response and each call. Calls that ran together stand above one another. */
export function Timeline({ events, calls, isRunning }: Props): ReactNode {
  const spans = spansOf(events, useNow(isRunning ? REDRAW_INTERVAL_MS : undefined));
  const { bars, breaks } = layOut(spans.slice(-MAX_BARS));
  return (
    <section className="card stack" aria-label="Timeline">
      <h2>Timeline</h2>
      <ol className="timeline">
        {bars.map(({ span, left, width }) => {
          const call = span.callId === undefined ? undefined : calls.get(span.callId);
          const tone = span.state === 'cut' ? 'attention' : toneOf(callStateText(call));
          return (
            <li key={span.id} title={call && gistOf(call)}>
              <span className={call ? 'tool' : 'quiet'}>{call?.tool ?? 'model'}</span>
              <span className="track" aria-hidden>
                {breaks.map((place) => (
                  <span key={place} className="break" style={{ left: percent(place) }} />
                ))}
                <span
                  className={`span ${tone}`}
                  style={{ left: percent(left), width: percent(width) }}
                />
              </span>
              <span className="quiet">
                {span.state === 'cut' ? 'cut off' : durationText(span.end - span.start)}
              </span>
            </li>
          );
        })}
      </ol>
      {bars.length === 0 && <p className="quiet">Nothing has run yet.</p>}
      {breaks.length > 0 && <p className="quiet small">Dashed lines are waits, not to scale.</p>}
      {spans.length > MAX_BARS && (
        <p className="quiet small">
          These are the last {MAX_BARS} of {spans.length}.
        </p>
      )}
    </section>
  );
}
