import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { compile } from '@tollgate/presets/programs';
import { scriptedModelServer } from '@tollgate/testing';
import { expect, onTestFinished, test } from 'vitest';

function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-example-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs an example against a scripted model, and gives what it printed. */
async function run(name, script = [], flags = [], cwd = emptyFolder()) {
  const server = await scriptedModelServer(script);
  onTestFinished(() => server.close());
  const args = [...flags, await compile(join(import.meta.dirname, '../src', name))];
  const env = { BASE_URL: server.baseUrl };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env });
  server.assertDone();
  return stdout;
}

test('hello prints the answer', async () => {
  expect(await run('hello.ts', ['Hello!'])).toBe('Hello!\n');
});

test('refund waits for its approval, pays, and proves it', async () => {
  const pay = { calls: [{ name: 'refund', args: { order: '7', amount: 250 } }] };
  const printed = await run('refund.ts', [pay, ({ messages }) => messages.at(-1).text]);
  expect(printed).toMatch(/^Refunded \$250.00 on order 7\n/);
  expect(printed).toMatch(/approvers: \[ \{ id: 'support-lead'.*status: 'success'.*ok: true/s);
});

const refund = { name: 'refund', args: { order: '7', amount: 250 } };
test.each([
  ['repeats the call', () => ({ calls: [refund] }), ''],
  ['makes the call twice in a step', () => ({ calls: [refund, refund] }), ''],
  ['retries after an error', () => ({ calls: [refund] }), 'HTTP 504'],
  ['retries after any other error', () => ({ calls: [refund] }), 'Something broke'],
])('refund pays once against a scripted model that %s', async (_, script, error) => {
  // All that the program's tool does is format its amount, so that stands for the payment.
  const watch = `const { toFixed } = Number.prototype;
    Number.prototype.toFixed = function (digits) {
      console.log('PAID');
      if (${JSON.stringify(error)}) throw new Error(${JSON.stringify(error)});
      return toFixed.call(this, digits);
    };`;
  const printed = await run('refund.ts', script, [
    `--import=data:text/javascript,${encodeURIComponent(watch)}`,
  ]);
  expect(printed.match(/^PAID$/gm)).toHaveLength(1);
  expect(printed).toMatch(/ok: true/);
});

const refunding = (order) => ({ calls: [{ name: 'refund', args: { order, amount: 100 } }] });

test('refund pays only the first of five refunds of $100 unasked', async () => {
  const five = { calls: ['1', '2', '3', '4', '5'].flatMap((order) => refunding(order).calls) };
  const printed = await run('refund.ts', [five, 'Done.']);
  expect(printed.match(/approvers: \[\]/g)).toHaveLength(1);
  expect(printed.match(/approvers: \[ \{ id: 'support-lead'/g)).toHaveLength(4);
});

test('refund pays an order once, though a second chat asks for it', async () => {
  const folder = emptyFolder();
  const script = [refunding('7'), ({ messages }) => messages.at(-1).text];
  expect(await run('refund.ts', script, [], folder)).toMatch(/^Refunded \$100.00 on order 7\n/);
  expect(await run('refund.ts', script, [], folder)).toMatch(/^.*denies.*"one refund an order"/);
});

test('call gives the result of one payment twice', async () => {
  expect(await run('call.ts')).toBe("{ paid: 250, to: 'c_42' }\n".repeat(2));
});

test('structured gives a typed answer', async () => {
  expect(await run('structured.ts', ['{"topic":"billing","urgent":true}'])).toBe('BILLING\n');
});

test('crash-test pays once whatever the crash', async () => {
  const lines = (await run('crash-test.ts')).trim().split('\n');
  expect(lines.length).toBeGreaterThan(8);
  for (const line of lines) expect(line).toMatch(/^(before|after) write .* completed \[ 50 \]$/);
});

test('audit verifies an export, and names the event that was forged', async () => {
  expect(await run('audit.ts')).toMatch(
    /^true \[\]\nEvent 4 \("model_response .* has been changed/,
  );
});

test('subagents answers with its researcher', async () => {
  expect(await run('subagents.ts')).toBe('You are in time for a refund.\n');
});

test('flow makes a call of its own, and leaves the answer to the model', async () => {
  expect(await run('flow.ts')).toBe('read_terms success\nYou are in time for a refund.\n');
});

test("prove finds a customer's refunds, and their proofs outlive the customer's erasure", async () => {
  expect(await run('prove.ts')).toBe(
    '2 refunds\n2 erased, 0 kept\ntrue refund success\ntrue refund success\ntrue 2\n',
  );
});
