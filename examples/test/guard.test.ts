// The refund job in the real frameworks, as real processes, answered with the real command.
import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from '@tollgate/presets/programs';
import { describe, expect, onTestFinished, test } from 'vitest';

const TOLLGATE = await compile(join(import.meta.dirname, '../../apps/cli/src/bin.ts'));
const [AI_SDK, OPENAI_AGENTS, LANGGRAPH] = await Promise.all(
  ['ai-sdk', 'openai-agents', 'langgraph'].map((name) =>
    compile(join(import.meta.dirname, `../src/guard-${name}.ts`)),
  ),
);

function project(program, variables = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-guard-')));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  const root = join(home, 'shop');
  fs.mkdirSync(join(root, 'agent'), { recursive: true });
  const env = { HOME: home, ...variables };
  const node = (args, cwd) =>
    new Promise((resolve, reject) => {
      execFile(process.execPath, args, { cwd, env }, (error, stdout, stderr) => {
        if (error && !error.signal) reject(new Error(stdout + stderr, { cause: error }));
        else resolve(error?.signal ?? stdout);
      });
    });
  const cwd = join(root, 'agent');
  const ledger = join(cwd, 'payments.txt');
  return {
    root,
    cwd,
    run: (...flags) => node([program, ...flags], cwd),
    tollgate: (args, from = cwd) => node([TOLLGATE, ...args], from),
    payments: () => (fs.existsSync(ledger) ? fs.readFileSync(ledger, 'utf8') : ''),
  };
}

const requestIn = (text) => /ticket-7\.\w+/.exec(text)[0];

describe.each([
  ['the AI SDK', AI_SDK],
  ['OpenAI Agents', OPENAI_AGENTS],
  ['LangGraph', LANGGRAPH],
])('the refund job in %s', (_, program) => {
  test('with no guard, killed after the payment and run again, pays twice', async () => {
    const { run, payments } = project(program);
    expect(await run('--unguarded', '--kill')).toBe('SIGKILL');
    expect(await run('--unguarded')).toMatch(/^Refunded \$250 on order 7\n/);
    expect(payments()).toBe('7 250\n7 250\n');
  });

  test('keeps its approval, is killed after the payment, and pays once', async () => {
    const { run, tollgate, payments } = project(program);
    const asked = await run();
    expect([asked, payments()]).toEqual([expect.stringMatching(/has not run.*approve/), '']);
    await tollgate(['approve', requestIn(asked), '--by', 'support-lead']);

    expect(await run('--kill')).toBe('SIGKILL');
    const doubted = await run();
    expect(doubted).toMatch(/may or may not have happened/);

    const settling = ['--outcome', 'happened', '--result', 'It was paid'];
    await tollgate(['settle', requestIn(doubted), ...settling]);
    expect(await run()).toMatch(/^It was paid\n/);
    expect(payments()).toBe('7 250\n');
  });
});

test.each([
  ['repeats itself', [], /repeat/],
  ['retries a tool that threw after paying', ['--throw', 'HTTP 504'], /repeat|may not have/],
])('pays once when the scripted model %s', async (_, flags, told) => {
  const { run, payments } = project(AI_SDK);
  expect(await run('--amount', '50', '--repeat', ...flags)).toMatch(told);
  expect(payments()).toBe('7 50\n');
});

describe('the command line finds, approves and proves a guarded call', () => {
  test.each([
    ['with no tollgate.yaml', {}, false],
    ['from the folder of a tollgate.yaml above', {}, true],
    ['in TOLLGATE_DATA_DIR', { TOLLGATE_DATA_DIR: '../../data' }, false],
  ])('%s', async (_, variables, isConfigured) => {
    const { root, cwd, run, tollgate, payments } = project(AI_SDK, variables);
    if (isConfigured) fs.writeFileSync(join(root, 'tollgate.yaml'), 'policy: []');
    const from = isConfigured ? root : cwd;
    await run();
    const [request, ...others] = JSON.parse(await tollgate(['approvals', '--json'], from));
    expect([request, others]).toMatchObject([{ attributes: { customer: 'c_42' } }, []]);
    const edit = ['--by', 'support-lead', '--args', '{"order":"7","amount":120}'];
    await tollgate(['approve', request.id, ...edit], from);

    expect(await run()).toMatch(/^Refunded \$120 on order 7\n\nAn approver changed/);
    expect(payments()).toBe('7 120\n');
    expect(await tollgate(['receipts', 'ticket-7'], from)).toMatch(/refund.*support-lead/s);
    expect(fs.existsSync(join(root, '../data/journal.db'))).toBe('TOLLGATE_DATA_DIR' in variables);
  });
});
