// Runs of one tool step, on whichever version's packages it finds. With `leave` it stops each run at
// a given point and is killed. With `finish` it takes them up. Both print what they found as JSON.
import { appendFileSync, readFileSync, writeSync } from 'node:fs';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createAutomations } from '@tollgate/automations';
import { defineTool } from '@tollgate/runtime';
import { idempotencyKeyOf } from '@tollgate/toolset/internal';
import { z } from 'zod';

const [command, given] = process.argv.slice(2);
const cases = JSON.parse(given);
const by = { by: 'support-lead' };
const STEPS = 'automation:step:';
const never = new Promise(() => undefined);

/** The run that is on its way to its point, and the ids of those that have reached theirs. */
let leaving;
const stopped = new Set();
const runOf = (sessionId) => sessionId.replace(STEPS, 'automation:run:').replace(/:pay$/, '');

function stopHere() {
  stopped.add(leaving.runId);
  leaving.onStopped();
  return never;
}

function beforeWrite(sessionId, text) {
  if (stopped.has(runOf(sessionId))) return never;
  if (leaving?.runId !== runOf(sessionId)) return undefined;
  const callId = /"callId":"([^"]+)"/.exec(text)?.[1];
  if (callId)
    leaving.key = idempotencyKeyOf(`${leaving.runId.replace(':run:', ':step:')}:pay`, callId);
  const [where, what] = leaving.stopsBefore;
  return sessionId.startsWith(`automation:${where}:`) && text.includes(what) && stopHere();
}

const stored = sqliteJournal('journal.db');
const journal = {
  ...stored,
  async claim(sessionId, terms) {
    const claim = await stored.claim(sessionId, terms);
    return {
      ...claim,
      async append(commit) {
        await beforeWrite(sessionId, commit.records.map(({ body }) => body).join());
        return claim.append(commit);
      },
      async deleteSession() {
        await beforeWrite(sessionId, 'deleteSession');
        return claim.deleteSession();
      },
    };
  },
};

const plain = {
  name: 'plain',
  description: 'Refund an order',
  input: z.object({ order: z.string() }),
  effect: 'external',
  async execute({ order }, { idempotencyKey }) {
    if (leaving?.stopsBefore[0] === 'tool') await stopHere();
    appendFileSync('ledger', `${JSON.stringify({ order, idempotencyKey })}\n`);
    return 'Refunded';
  },
};
const reconcile = (_args, { idempotencyKey }) =>
  readFileSync('ledger', 'utf8').includes(idempotencyKey)
    ? { outcome: 'happened', result: 'Refunded' }
    : { outcome: 'not_happened' };
const tools = [
  plain,
  { ...plain, name: 'rerun', recovery: 'rerun' },
  { ...plain, name: 'reconcile', reconcile },
];

const automations = createAutomations({
  journal,
  tools: tools.map((tool) => defineTool(tool)),
  model: { name: 'none', generate: () => Promise.reject(new Error('No step needs a model.')) },
});

async function leave() {
  for (const { name } of tools) {
    const body = { type: 'tool', id: 'pay', tool: name, inputs: { order: { input: 'order' } } };
    const [inputs, limits] = [{ order: { type: 'string' } }, { maxRunsPerDay: 100 }];
    await automations.publish({ name, objective: 'Refund.', inputs, limits, body }, by);
    await automations.grant(name, by);
  }
  const left = {};
  for (const { order, tool, stopsBefore, cancelledBy } of cases) {
    const { id: runId } = await automations.start(tool, { ...by, inputs: { order } });
    await new Promise((onStopped, reject) => {
      leaving = { runId, stopsBefore, onStopped };
      automations.resume(runId).then(() => reject(new Error(`${order} was not stopped`)), reject);
    });
    if (cancelledBy === 'release') await automations.cancel(runId, by);
    left[order] = { runId, key: leaving.key };
  }
  writeSync(1, JSON.stringify(left));
  process.kill(process.pid, 'SIGKILL');
}

async function finish() {
  // It must spare the sessions that unfinished steps still need.
  await automations.sweep();
  const runs = {};
  for (const { order, runId, cancelledBy } of cases) {
    if (cancelledBy === 'today') await automations.cancel(runId, by);
    runs[order] = await automations.resume(runId).catch(({ message }) => ({ error: message }));
  }
  await automations.sweep();
  const sessions = await stored.list({ limit: 1000 });
  const stepSessions = sessions
    .map(({ sessionId }) => sessionId)
    .filter((id) => id.startsWith(STEPS));
  console.log(JSON.stringify({ runs, stepSessions }));
  await stored.close();
}

await (command === 'leave' ? leave() : finish());
