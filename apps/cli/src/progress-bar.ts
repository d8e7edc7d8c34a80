import type { IndexOptions } from '@tollgate/host/internal';
import type { Context } from './context.ts';

/** Work that ends sooner says nothing. */
const NOTICEABLE_MS = 500;
const BAR_CELLS = 24;
const PLAIN_STEPS = 4;

type OnProgress = (done: number, total: number) => void;

/** Shows progress on standard error: a bar on a terminal, and otherwise a line for each quarter. */
export function progressBar({ io, output }: Context, label: string): OnProgress {
  let startedAt: number | undefined;
  let printedStep = -1;
  return (done, total) => {
    startedAt ??= performance.now();
    const isNoticed = performance.now() - startedAt >= NOTICEABLE_MS;
    const share = done < total ? done / total : 1;
    const figures = `${Math.floor(100 * share)}% (${done} of ${total})`;
    const step = Math.floor(share * PLAIN_STEPS);
    if (isNoticed && output.isTerminal(io.stderr)) {
      const bar = '█'.repeat(Math.floor(share * BAR_CELLS)).padEnd(BAR_CELLS, '░');
      output.update({ status: share < 1 ? `${label} ${bar} ${figures}` : undefined });
    } else if (isNoticed && step > printedStep) {
      output.note([`${label}: ${figures}`]);
      printedStep = step;
    }
    if (share === 1) [startedAt, printedStep] = [undefined, -1];
  };
}

/** Lends out the host's options, with a bar for any backlog that has to be indexed first. */
export async function withProgress<Result>(
  context: Context,
  use: (options: IndexOptions) => Promise<Result>,
): Promise<Result> {
  await context.output.goLive();
  try {
    return await use({ ...context.options, onIndexing: progressBar(context, 'Indexing sessions') });
  } finally {
    context.output.update({ status: undefined });
  }
}
