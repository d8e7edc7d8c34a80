import type { ReactNode } from 'react';

/** The colour of a state. */
export type Tone = 'good' | 'bad' | 'attention' | 'busy' | 'neutral';

const TONES: Partial<Record<string, Tone>> = {
  completed: 'good',
  done: 'good',
  failed: 'bad',
  damaged: 'bad',
  denied: 'bad',
  expired: 'bad',
  refused: 'bad',
  waiting: 'attention',
  unknown: 'attention',
  running: 'busy',
};

export const toneOf = (state: string): Tone => TONES[state] ?? 'neutral';

/** A state in a word. Its colour only repeats what the word says. */
export function Badge({
  children,
  tone = toneOf(children),
}: {
  readonly children: string;
  readonly tone?: Tone;
}): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}
