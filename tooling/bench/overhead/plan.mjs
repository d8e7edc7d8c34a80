// What can be run, and what is read off each sample.

export const DRIVERS = {
  floor: { file: 'floor/floor.mjs' },
  'floor-durable': { file: 'floor/floor-durable.mjs', durable: true },
  tollgate: { file: 'tollgate/driver.mjs', durable: true, options: { sqlite: true } },
  'tollgate-memory': { file: 'tollgate/driver.mjs' },
  pi: { file: 'pi/driver.mjs' },
  'ai-sdk': { file: 'ai-sdk/driver.mjs' },
  'openai-agents': { file: 'openai-agents/driver.mjs' },
  langgraph: { file: 'langgraph/driver.mjs' },
  'langgraph-sqlite': { file: 'langgraph-sqlite/driver.mjs', durable: true },
  'langgraph-delta': {
    file: 'langgraph-sqlite/driver.mjs',
    durable: true,
    options: { full: true, delta: true },
  },
  mastra: { file: 'mastra/driver.mjs' },
};

/** The others are run when named. Those with LangGraph's SQLite store need a C++ compiler. */
export const USUAL_DRIVERS =
  'floor,floor-durable,tollgate,pi,ai-sdk,openai-agents,langgraph,mastra';
export const USUAL_WORKLOADS = 'loop20,loop200,concurrent,text,cold,disk';

// A step is one model call with the tool calls that it asks for: steps-20 has 21.
const perStep = {
  'cpu ms/step': ({ cpu, steps }) => cpu / steps,
  'wall ms/step': ({ wall, steps }) => wall / steps,
};
const cpuPerRun = { 'cpu ms/run': ({ cpu, runs }) => cpu / runs };

// The first column is the one compared with the floor. `fresh` starts a new process for each sample.
export const WORKLOADS = {
  check: { model: 'steps-3', samples: 1, columns: perStep },
  loop20: { model: 'steps-20', warmup: { repeat: 30 }, sample: { repeat: 5 }, columns: perStep },
  hot20: { model: 'steps-20', warmup: { repeat: 250 }, sample: { repeat: 20 }, columns: perStep },
  loop200: { model: 'steps-200', warmup: { repeat: 1 }, columns: perStep },
  loop2000: { model: 'steps-2000', samples: 3, columns: perStep },
  fan16: { model: 'fan-16', warmup: { repeat: 30 }, sample: { repeat: 10 }, columns: cpuPerRun },
  concurrent: {
    model: 'steps-10',
    warmup: { concurrency: 50 },
    sample: { concurrency: 200 },
    columns: {
      ...cpuPerRun,
      'runs/s': ({ runs, wall }) => (runs / wall) * 1e3,
      'peak RSS MB': ({ peakRssMB }) => peakRssMB,
    },
  },
  text: {
    model: 'text-20000',
    warmup: { repeat: 1 },
    columns: {
      'cpu ms': ({ cpu }) => cpu,
      'deltas/s': ({ wall }) => (20000 / wall) * 1e3,
      'deltas seen': ({ deltas }) => deltas,
    },
  },
  cold: {
    model: 'steps-1',
    fresh: true,
    columns: {
      'cpu ms': ({ processCpu }) => processCpu,
      'wall ms': ({ sinceSpawn }) => sinceSpawn,
      'RSS MB': ({ peakRssMB }) => peakRssMB,
    },
  },
  disk: {
    model: 'steps-200-1024',
    fresh: true,
    samples: 1,
    durableOnly: true,
    columns: { bytes: ({ diskBytes }) => diskBytes },
  },
};
