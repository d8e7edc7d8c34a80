// node run.mjs [workload,...] [driver,...]      SAMPLES=5   PROFILE=<folder for .cpuprofile files>
// Each driver gets its own process. Samples go round-robin, one driver at a time, so noise falls on all alike.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { installFor } from './install.mjs';
import { DRIVERS, USUAL_DRIVERS, USUAL_WORKLOADS, WORKLOADS } from './plan.mjs';
import { median, printTable } from './table.mjs';

const TIMEOUT_MS = 120_000;
const here = (path) => join(import.meta.dirname, path);
const scratch = mkdtempSync(join(tmpdir(), 'agent-bench-'));
// Workers inherit nothing else from this environment.
const env = {
  TOLLGATE_ROOT: process.env.TOLLGATE_ROOT ?? here('../../..'),
  HOME: scratch,
  NODE_ENV: 'production',
  NODE_NO_WARNINGS: '1',
  DO_NOT_TRACK: '1',
  OTEL_SDK_DISABLED: 'true',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
  MASTRA_TELEMETRY_DISABLED: '1',
  MASTRA_OFFLINE: 'true',
  MASTRA_AUTO_REFRESH_PROVIDERS: 'false',
};

async function startWorker(name, model) {
  const { file, options = {} } = DRIVERS[name];
  const dir = mkdtempSync(join(scratch, 'state-'));
  const { PROFILE } = process.env;
  const execArgv = PROFILE
    ? ['--cpu-prof', `--cpu-prof-dir=${PROFILE}`, `--cpu-prof-name=${name}.${model}.cpuprofile`]
    : [];
  const spawned = performance.now();
  const child = fork(
    here('worker.mjs'),
    [JSON.stringify({ file: `./peers/${file}`, baseURL, model, dir, options })],
    { env, execArgv },
  );
  const exited = once(child, 'exit');
  async function answer() {
    const timer = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS);
    const died = exited.then(([code, signal]) =>
      Promise.reject(new Error(signal ?? `exit ${code}`)),
    );
    return (
      await Promise.race([once(child, 'message'), died]).finally(() => clearTimeout(timer))
    )[0];
  }
  const ask = (command, args = {}) => (child.send({ command, args }, () => {}), answer());
  await answer();
  return {
    sample: async (args) => ({
      ...(await ask('sample', args)),
      sinceSpawn: performance.now() - spawned,
    }),
    async stop() {
      const result = await ask('close');
      child.disconnect();
      await exited;
      rmSync(dir, { recursive: true });
      return result;
    },
  };
}

async function measure(title, workload, names) {
  const {
    model,
    warmup,
    sample,
    fresh,
    columns,
    samples = Number(process.env.SAMPLES ?? 5),
  } = workload;
  const entries = names
    .filter((name) => !workload.durableOnly || DRIVERS[name].durable)
    .map((name) => ({ name, samples: [] }));
  const loadBefore = loadavg()[0];
  for (let i = 0; i < samples; i++) {
    for (const entry of entries.filter((e) => !e.error)) {
      try {
        if (fresh || !entry.worker) {
          entry.worker = await startWorker(entry.name, model);
          if (warmup) await entry.worker.sample(warmup);
        }
        const result = await entry.worker.sample(sample);
        entry.samples.push(
          fresh || i === samples - 1 ? { ...result, ...(await entry.worker.stop()) } : result,
        );
      } catch (error) {
        entry.error = error.message;
      }
    }
  }
  const [first] = Object.values(columns);
  const floor = entries.find((e) => e.name.startsWith('floor') && !e.error);
  console.log(
    `\n## ${title}: ${model}, median of ${samples}, load ${loadBefore} to ${loadavg()[0]}`,
  );
  printTable(
    ['driver', ...Object.keys(columns), `x ${floor?.name ?? 'floor'}`, 'min', 'max'],
    entries.map((e) => {
      if (e.error) return [e.name, `failed: ${e.error}`];
      const values = e.samples.map(first);
      const medians = Object.entries(columns).map(([label, get]) =>
        label.startsWith('peak') ? get(e.samples.at(-1)) : median(e.samples.map(get)),
      );
      return [
        e.name,
        ...medians,
        floor ? median(values) / median(floor.samples.map(first)) : '',
        Math.min(...values),
        Math.max(...values),
      ];
    }),
  );
  if (entries.some((e) => e.error)) process.exitCode = 1;
  mkdirSync(here('results'), { recursive: true });
  writeFileSync(
    here(`results/${title}.json`),
    JSON.stringify({ node: process.version, model, entries }),
  );
}

function pick(argument, known) {
  const names = argument === 'all' ? Object.keys(known) : argument.split(',');
  for (const name of names)
    if (!known[name])
      throw new Error(`unknown: ${name}; choose from ${Object.keys(known).join(', ')}`);
  return names;
}

if (parseInt(process.versions.node) < 24) throw new Error('The peers need Node 24 or later.');
const workloads = pick(process.argv[2] ?? USUAL_WORKLOADS, WORKLOADS);
const drivers = pick(process.argv[3] ?? USUAL_DRIVERS, DRIVERS);
for (const name of drivers) installFor(DRIVERS[name]);
const server = fork(here('model-server.mjs'), { env, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
const baseURL = `http://127.0.0.1:${Number((await once(server.stdout, 'data'))[0])}/v1`;
try {
  for (const title of workloads) await measure(title, WORKLOADS[title], drivers);
} finally {
  server.disconnect();
  rmSync(scratch, { recursive: true, force: true });
}
