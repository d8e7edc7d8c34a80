import { Command, InvalidArgumentError } from 'commander';
import { simulate } from './simulate.ts';
import { FORCIBLE } from './world/troubles.ts';
import type { Forced } from './world/troubles.ts';

const wholeNumberFrom =
  (least: number) =>
  (text: string): number => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least}, of at most nine digits.`);
  };

function forced(text: string): Forced {
  const [, name, boundary] = /^(\w+):([1-9]\d*)$/.exec(text) ?? [];
  const trouble = FORCIBLE.find((one) => one === name);
  if (trouble) return { boundary: Number(boundary), trouble };
  throw new InvalidArgumentError(
    `Give one of ${FORCIBLE.join(', ')}, and a boundary, such as steer:7.`,
  );
}

const { trace, ...options } = new Command('simulate')
  .description('Runs seeded sessions with crashes and races, and checks what they did.')
  .option('--seeds <count>', 'how many seeds to run', wholeNumberFrom(1), 500)
  .option('--from <seed>', 'the first seed', wholeNumberFrom(0), 1)
  .option(
    '--sweep-every <n>',
    'crash, steer, cancel and deny in every nth seed, at each of its boundaries; 0 for none',
    wholeNumberFrom(0),
    200,
  )
  .option('--force <trouble:boundary>', 'force one trouble, such as crash_after:7', forced)
  .option('--trace', 'print all that happens')
  .parse()
  .opts<{ seeds: number; from: number; sweepEvery: number; force?: Forced; trace?: true }>();

// Each simulated process would search the environment for secrets, and each refusal take a stack.
process.env = {};
if (!trace) Error.stackTraceLimit = 0;

const startedAt = performance.now();
const report = await simulate({ ...options, trace: trace && console.log });
const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);

for (const [situation, count] of Object.entries(report.coverage)) {
  console.log(`${count.toLocaleString('en').padStart(11)}  ${situation}`);
}
for (const { seed, broken, detail, replay } of report.failures) {
  console.log(`\nSeed ${seed} breaks ${broken}: ${detail}\n  ${replay}`);
}
const { seeds, sweptSeeds, trials, failures } = report;
console.log(
  `\n${seeds} seeds (${sweptSeeds} swept), ${trials} trials, ${failures.length} failures, in ${seconds} s.`,
);
process.exitCode = failures.length > 0 ? 1 : 0;
