// What HTTP costs the server: requests a second, CPU for each, and memory for each open stream.
// Argument: another checkout, installed and built, to measure in turns with this one.
import { resolve } from 'node:path';
import { Pool } from 'undici';
import { pacedModel, WAITING_TASK } from './model.ts';
import { HEADERS, Subject } from './subject.ts';

const ROUNDS = Number(process.env.SAMPLES ?? 5);
const REQUESTS = Number(process.env.REQUESTS ?? 10_000);
const CONNECTIONS = 32;
const STREAMS = 1000;

type Figures = Map<string, number>;

const times = <Value>(count: number, start: () => Promise<Value>): Promise<Value[]> =>
  Promise.all(Array.from({ length: count }, start));

async function hammer(url: string, path: string, status: number, body?: string): Promise<void> {
  const pool = new Pool(url, { connections: CONNECTIONS });
  let left = REQUESTS;
  await times(CONNECTIONS, async () => {
    while (left-- > 0) {
      const reply = await pool.request({
        path,
        method: body ? 'POST' : 'GET',
        headers: HEADERS,
        body,
      });
      const text = await reply.body.text();
      if (reply.statusCode !== status) throw new Error(`${path}: ${text}`);
    }
  });
  await pool.close();
}

async function measure(subject: Subject): Promise<Figures> {
  const figures: Figures = new Map();
  const [waiting, done] = [await subject.submit(WAITING_TASK), await subject.submit('Task')];
  for await (const { event } of await subject.follow(done)) if (event.type === 'run_ended') break;

  // None of these writes, so the disk's speed is no part of them.
  for (const [name, path, status, body] of [
    ['GET /v1/me', '/v1/me', 200],
    ['GET an execution', `/v1/executions/${waiting}`, 200],
    ['POST a late answer', `/v1/executions/${done}/input`, 409, '{"requestId":"r","value":1}'],
  ] as const) {
    await hammer(subject.url, path, status, body);
    const before = await subject.usage();
    const startedAt = performance.now();
    await hammer(subject.url, path, status, body);
    figures.set(`${name}, a second`, (REQUESTS * 1000) / (performance.now() - startedAt));
    const { cpuMicroseconds } = await subject.usage();
    figures.set(`${name}, µs of CPU`, (cpuMicroseconds - before.cpuMicroseconds) / REQUESTS);
  }

  const pool = new Pool(subject.url);
  const before = await subject.usage();
  await times(STREAMS, async () => {
    const path = `/v1/executions/${waiting}/events`;
    const { body } = await pool.request({ path, method: 'GET', headers: HEADERS });
    // A stream has caught up, and only waits, once it has told of the run's end.
    for await (const chunk of body.on('error', () => {}).iterator({ destroyOnReturn: false }))
      if (String(chunk).includes('"run_ended"')) return;
    throw new Error('A stream ended early.');
  });
  const after = await subject.usage();
  await pool.destroy();
  figures.set('An open stream, bytes of heap', (after.heap - before.heap) / STREAMS);
  return figures.set('With all open, MB resident', after.resident / 1e6);
}

const model = await pacedModel();
const checkouts = [resolve(import.meta.dirname, '../../../..'), ...process.argv.slice(2)];
const rounds = new Map(checkouts.map((checkout) => [checkout, [] as Figures[]]));
try {
  for (let round = 0; round < ROUNDS; round++) {
    for (const [checkout, measured] of rounds) {
      const subject = new Subject(model.baseUrl, resolve(checkout));
      const measuring = subject.start().then(() => measure(subject));
      measured.push(await measuring.finally(() => subject.remove()));
    }
  }
} finally {
  model.close();
}

const medians: Record<string, Record<string, number>> = {};
for (const [checkout, measured] of rounds) {
  for (const name of measured[0]?.keys() ?? []) {
    const sorted = measured.map((figures) => figures.get(name) ?? NaN).sort((a, b) => a - b);
    (medians[name] ??= {})[checkout] = Math.round(sorted[sorted.length >> 1] ?? NaN);
  }
}
console.log(`Medians of ${ROUNDS}, with ${CONNECTIONS} connections, and ${STREAMS} streams:`);
console.table(medians);
