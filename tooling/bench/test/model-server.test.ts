// The overhead benchmark is fair only if its server refuses a runtime that skips work.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, expect, test } from 'vitest';

const server = fork(new URL('../overhead/model-server.mjs', import.meta.url), {
  execArgv: [],
  stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
});
const [port] = await once(server.stdout, 'data');
afterAll(() => server.disconnect());

const tools = [{ type: 'function', function: { name: 'add' } }];
const post = (model, messages) =>
  fetch(`http://127.0.0.1:${Number(port)}/v1/chat/completions`, {
    method: 'POST',
    body: JSON.stringify({ model, messages, tools }),
  });
const answerTo = async (messages) =>
  (await (await post('fan-2', messages)).json()).choices[0].message;

const asked = await answerTo([]);
const first = { role: 'tool', tool_call_id: 'call_0', content: 'sum=1003;' };
const second = { role: 'tool', tool_call_id: 'call_1', content: 'sum=1011;' };

test('right results reach the final text', async () => {
  expect((await answerTo([asked, first, second])).content).toBe('All 2 sums check out.');
});

test.each([
  ['a wrong result', 'fan-2', [asked, first, { ...second, content: 'sum=0;' }]],
  ['a missing result', 'fan-2', [asked, first]],
  ['a repeated result', 'fan-2', [asked, first, first]],
  ['results without their calls', 'fan-2', [first, second]],
  ['an unknown scenario', 'other', []],
])('refuses %s', async (_name, model, messages) => {
  expect((await post(model, messages)).status).toBe(400);
});
