// The server under load: its memory while streaming and while waiting, and what a SIGKILL loses.
// It has a process of its own; the clients and the scripted model share this one.
// Arguments: the number of concurrent executions (at most 1,000), and of waiting ones.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { answerTo, pacedModel, WAITING_TASK } from './server/model.ts';
import { Subject } from './server/subject.ts';
import type { Heard } from './server/subject.ts';

const TARGET_MB = 400;
const SUBMITTERS = 50;
const MAX_WAIT_MS = 600_000;

const [concurrent = 1000, waiting = 10_000] = process.argv.slice(2).map(Number);
const model = await pacedModel();
const inTurn = pLimit(SUBMITTERS);

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
const seconds = (since: number): string => `${((performance.now() - since) / 1000).toFixed(1)} s`;
const tasks = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => `Task-${index}`);

async function until(check: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + MAX_WAIT_MS;
  while (!(await check())) {
    if (Date.now() > deadline) throw new Error('The server did not get there in ten minutes.');
    await sleep(50);
  }
}

function report(target: string, isMet: boolean): void {
  console.log(`  Target, ${target}: ${isMet ? 'met' : 'missed'}.`);
  if (!isMet) process.exitCode = 1;
}

/** One accepted execution, and what its client has heard. */
class Client {
  readonly task: string;
  readonly id: string;
  lastId = 0;
  streamed = '';
  #answer = '';
  #calls = 0;
  #hasGap = false;
  #hasCompleted = false;

  constructor(task: string, id: string) {
    this.task = task;
    this.id = id;
  }

  /** Every event came once and in order, with one finished call and this task's own answer. */
  get isWhole(): boolean {
    const isRight = this.#answer === answerTo(this.task) && this.#calls === 1;
    return this.#hasCompleted && !this.#hasGap && isRight;
  }

  async hear(stream: AsyncIterable<Heard>): Promise<void> {
    for await (const { id, event } of stream) {
      if (id !== undefined && id !== ++this.lastId) this.#hasGap = true;
      if (event.type === 'text_delta') this.streamed += event.text;
      if (event.type === 'call_finished') this.#calls++;
      if (event.type === 'run_ended') this.#hasCompleted = event.ending.status === 'completed';
      if (event.type !== 'model_response') continue;
      this.#answer = event.parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
    }
  }
}

async function streaming(subject: Subject): Promise<void> {
  const idle = await subject.usage();
  const startedAt = performance.now();
  const clients: Client[] = [];
  // The model holds every answer back until all of them, and all their clients, are under way.
  model.gate = until(() => clients.length === concurrent && model.answering === concurrent);
  await Promise.all(
    tasks(concurrent).map(async (task) => {
      const client = new Client(task, await inTurn(() => subject.submit(task)));
      const stream = await subject.follow(client.id);
      clients.push(client);
      await client.hear(stream);
    }),
  );
  const whole = clients.filter((client) => client.isWhole).length;
  const live = clients.filter(({ streamed, task }) => streamed === answerTo(task)).length;
  const { peakResident } = await subject.usage();
  console.log(`${concurrent} streaming at once, in ${seconds(startedAt)}:`);
  console.log(`  ${whole} finished whole, and ${live} got every delta.`);
  console.log(
    `  Resident memory: ${megabytes(idle.resident)} idle, ${megabytes(peakResident)} at its peak.`,
  );
  report(
    `none lost, in under ${TARGET_MB} MB`,
    whole === concurrent && peakResident < TARGET_MB * 1e6,
  );
}

async function addWaiting(subject: Subject, count: number): Promise<void> {
  await inTurn.map(tasks(count), async () => {
    const id = await subject.submit(WAITING_TASK);
    await until(async () => {
      const { status } = await subject.get<{ status: string }>(`/v1/executions/${id}`);
      if (status !== 'running' && status !== 'waiting') throw new Error(`${id} has ${status}.`);
      return status === 'waiting';
    });
  });
}

async function holding(subject: Subject): Promise<void> {
  const empty = await subject.usage();
  // The first ones load and compile the code, which is no cost of waiting.
  const warmUp = Math.ceil(waiting / 10);
  await addWaiting(subject, warmUp);
  const before = await subject.usage();
  await addWaiting(subject, waiting);
  const after = await subject.usage();
  const eachBytes = Math.round((after.heap - before.heap) / waiting);
  console.log(`${waiting} waiting, added to ${warmUp}:`);
  console.log(
    `  Heap: ${megabytes(before.heap)} to ${megabytes(after.heap)}, or ${eachBytes} bytes each.`,
  );
  console.log(`  Resident memory: ${megabytes(before.resident)} to ${megabytes(after.resident)}.`);
  // The process that took them in has grown with the work of doing so. A new one only has them.
  await subject.kill();
  await subject.start();
  const { resident } = await subject.usage();
  console.log(
    `  A server that starts on them: ${megabytes(resident)}, against ${megabytes(empty.resident)} on none.`,
  );
}

async function killed(subject: Subject): Promise<void> {
  const clients: Client[] = [];
  let killing: Promise<void> | undefined;
  model.gate = until(() => killing !== undefined);
  // More are offered than are needed, so that the kill finds submissions in every state.
  const outcomes = await Promise.allSettled(
    tasks(concurrent + SUBMITTERS).map(async (task) => {
      const client = new Client(task, await inTurn(() => subject.submit(task)));
      if (clients.push(client) === concurrent) killing = subject.kill();
      await client.hear(await subject.follow(client.id));
    }),
  );
  if (!killing) throw new Error('The server refused work before the kill.', { cause: outcomes });
  await killing;
  const unfinished = clients.filter((client) => !client.isWhole).length;

  const startedAt = performance.now();
  await subject.start();
  await Promise.allSettled(
    clients.map(async (client) => client.hear(await subject.follow(client.id, client.lastId))),
  );
  const whole = clients.filter((client) => client.isWhole).length;
  console.log(`SIGKILL after ${clients.length} were accepted, with ${unfinished} unfinished:`);
  console.log(`  ${whole} finished whole, ${seconds(startedAt)} after the restart began.`);
  report('nothing lost that got a 202', whole === clients.length);
}

try {
  for (const measure of [streaming, holding, killed]) {
    const subject = new Subject(model.baseUrl);
    await subject
      .start()
      .then(() => measure(subject))
      .finally(() => subject.remove());
  }
} finally {
  model.close();
}
