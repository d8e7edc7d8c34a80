// A process whose payments are slow, and whose `reconcile` is honest. It does what its parent asks.
import { appendFileSync, readFileSync } from 'node:fs';
import { postgresJournal } from '@tollgate/adapter-postgres';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime, defineTool, ed25519Signer } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';

const { ledger, path, postgres, key, isSlow } = JSON.parse(process.argv[2]);
const ORDERS = Array.from({ length: 10 }, (_, index) => `order-${index}`);

let letBankAnswer;
const bankAnswers = isSlow ? new Promise((resolve) => (letBankAnswer = resolve)) : undefined;
let underWay = 0;

const pay = defineTool({
  name: 'pay',
  description: 'Pay an order',
  input: { type: 'object', properties: { order: { type: 'string' } } },
  effect: 'external',
  async execute({ order }) {
    if (++underWay === ORDERS.length && isSlow) process.send('all under way');
    await bankAnswers;
    appendFileSync(ledger, `${order}\n`);
    return 'Paid.';
  },
  reconcile: ({ order }) => ({
    outcome: readFileSync(ledger, 'utf8').includes(order) ? 'happened' : 'not_happened',
  }),
});

const runtime = createRuntime({
  model: scriptedModel(({ messages }) =>
    messages.length > 1 ? 'Done.' : { calls: [{ name: 'pay', args: { order: messages[0].text } }] },
  ),
  tools: [pay],
  policy: [{ tool: 'pay', decision: 'allow' }],
  journal: path
    ? sqliteJournal(path)
    : await postgresJournal({ ...postgres, signer: ed25519Signer(key) }),
  now: () => Date.now(),
});

const endOf = (run) =>
  run.then(
    ({ status, waiting }) => waiting[0]?.kind ?? status,
    ({ code }) => code,
  );
let runs;

const commands = {
  start() {
    runs = ORDERS.map((order) => endOf(runtime.run({ sessionId: order, text: order })));
  },
  async finish() {
    letBankAnswer();
    process.send(await Promise.all(runs));
  },
  async resume() {
    process.send(await Promise.all(ORDERS.map((order) => endOf(runtime.resume(order)))));
  },
  stepClock(stepMs) {
    const { now } = Date;
    Date.now = () => now() + stepMs;
    process.send('stepped');
  },
};

process.on('message', ([name, argument]) => void commands[name](argument));
process.send('ready');
