// Hosts one driver in its own process, checks every run, and measures when run.mjs asks.
//
// Driver interface:
//   export async function setup({ baseURL, model, add, dir, options })
//     -> { run(onText): Promise<void>, close?(): void | Promise<void> }
// `add({ a, b })` is the tool's body and returns a string. `dir` is an empty folder for durable state.
// `run` does one fresh streamed agent run, calls onText(delta) for each text delta, and may be called concurrently.
import { readdirSync, statSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { finalTokens, parseScenario, toolResult } from './scenario.mjs';

const { file, baseURL, model, dir, options } = JSON.parse(process.argv[2]);

// Telemetry is switched off in run.mjs; this stops the process should a peer dial out regardless.
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const { host } = args.flat()[0];
  if (host === '127.0.0.1') return connect.apply(this, args);
  console.error(`refused a connection to ${host}`);
  process.exit(3);
};

const scenario = parseScenario(model);
const expected = finalTokens(scenario).join('');
let toolCalls = 0;
let deltas = 0;
const add = (args) => (toolCalls++, toolResult(args, scenario.resultBytes));
const driver = await (await import(file)).setup({ baseURL, model, add, dir, options });

async function checkedRun() {
  let text = '';
  await driver.run((delta) => {
    deltas++;
    text += delta;
  });
  if (text !== expected) throw new Error(`wrong final text: ${JSON.stringify(text.slice(0, 80))}`);
}

const commands = {
  async sample({ repeat = 1, concurrency = 1 }) {
    toolCalls = deltas = 0;
    const [cpu0, wall0] = [process.cpuUsage(), performance.now()];
    for (let i = 0; i < repeat; i++)
      await Promise.all(Array.from({ length: concurrency }, checkedRun));
    const [{ user, system }, wall, runs] = [
      process.cpuUsage(cpu0),
      performance.now() - wall0,
      repeat * concurrency,
    ];
    if (toolCalls !== runs * scenario.toolCalls)
      throw new Error(`the tool ran ${toolCalls} times in ${runs} runs`);
    const total = process.resourceUsage();
    return {
      cpu: (user + system) / 1e3,
      wall,
      runs,
      deltas,
      steps: runs * scenario.modelCalls,
      processCpu: (total.userCPUTime + total.systemCPUTime) / 1e3,
      peakRssMB: total.maxRSS / 1024,
    };
  },
  async close() {
    await driver.close?.();
    return {
      diskBytes: readdirSync(dir).reduce((sum, name) => sum + statSync(join(dir, name)).size, 0),
    };
  },
};

process.on('message', async ({ command, args }) => process.send(await commands[command](args)));
process.on('disconnect', () => process.exit());
process.send('ready');
