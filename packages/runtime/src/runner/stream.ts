import type { Delta, RunResult, RuntimeEvent } from '@tollgate/types';
import type { RunTerms } from '../agent/run.ts';

/** Past this, deltas are joined, so that a reader who lags costs no more than the text itself. */
const MAX_BUFFERED_ITEMS = 4096;

/** What a stream yields. `type` is an open set. */
export type StreamEvent = RuntimeEvent | Delta;

/** A run as it happens. Leaving the loop early does not stop the run: abort or cancel it. */
export interface RunStream<Output = unknown> extends AsyncIterable<StreamEvent> {
  readonly result: Promise<RunResult<Output>>;
}

const isText = (item: StreamEvent | undefined): item is Extract<Delta, { text: string }> =>
  item?.type === 'text_delta' || item?.type === 'reasoning_delta';

export function streamOf(start: (listener: RunTerms['listener']) => Promise<RunResult>): RunStream {
  let buffer: StreamEvent[] = [];
  let wake: (() => void) | undefined;
  const progress = { isOver: false, hasReader: true };

  const result = start((item) => {
    if (!progress.hasReader) return;
    const last = buffer.at(-1);
    if (
      buffer.length >= MAX_BUFFERED_ITEMS &&
      isText(item) &&
      isText(last) &&
      last.type === item.type
    ) {
      buffer[buffer.length - 1] = { type: item.type, text: last.text + item.text };
    } else {
      buffer.push(item);
    }
    wake?.();
    wake = undefined;
  });
  // This also marks a rejection as handled: a reader gets it from the loop or from `result`.
  const finish = (): void => {
    progress.isOver = true;
    wake?.();
  };
  result.then(finish, finish);

  async function* read(): AsyncGenerator<StreamEvent> {
    try {
      while (buffer.length > 0 || !progress.isOver) {
        if (buffer.length === 0) await new Promise<void>((resolve) => (wake = resolve));
        const items = buffer;
        buffer = [];
        for (const item of items) yield item;
      }
      await result;
    } finally {
      progress.hasReader = false;
      buffer = [];
    }
  }
  const reader = read();
  return { result, [Symbol.asyncIterator]: () => reader };
}
