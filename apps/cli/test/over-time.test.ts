// Requests that expire, escalate and are talked about, and calls that outlast their timeout.
import { Readable } from 'node:stream';
import { openHost } from '@tollgate/host';
import { parse } from 'csv-parse/sync';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { main } from '../src/main.ts';
import { picture } from './picture.ts';
import { call, lastResult, PATIENTLY, project, serve, WRITE } from './project.ts';
import { CTRL_C, CTRL_D, onTerminal } from './terminal.ts';

const asking = (rule) =>
  project({ 'tollgate.yaml': `policy:\n  - tool: write_file\n    decision: ask\n    ${rule}\n` });

/** Gives a way to move this process's clock forward. */
function clock() {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  return (ms) => vi.setSystemTime(Date.now() + ms);
}

async function sendAside({ cwd, env }, { baseUrl }, text) {
  const { runtime } = await openHost({ cwd, env, baseUrl, model: 'scripted' });
  await runtime.aside('s', { text, by: 'buyer' }).finally(() => runtime.close());
}

const HOUR_MS = 3_600_000;

describe('expiry and escalation', () => {
  it.each([
    ['expiresIn: 2', 'expiresIn: must be a duration'],
    ['escalate: { after: soon, role: manager }', 'escalate.after: must be a duration'],
    ['escalate: { after: 4h }', 'escalate.role: give it a value'],
    ['escalate: { afer: 4h, role: manager }', 'did you mean "after"?'],
  ])('refuses %s at its line', async (rule, problem) => {
    const { stderr } = await asking(rule).run('policy', 'check');
    expect(stderr).toMatch(/^tollgate.yaml:4: policy\[0\]/);
    expect(stderr).toContain(problem);
  });

  it('shows them on the request, and then in the transcript and the receipt', async () => {
    const skip = clock();
    const work = asking('expiresIn: 2d\n    escalate: { after: 4h, role: manager }');
    const model = await serve([WRITE, 'It was not approved.']);
    const { stderr } = await work.run('run', 'Go', '--session', 's', ...model.flags);
    expect(stderr).toMatch(/will be escalated to the role manager at .*\n.*It expires at /);
    skip(5 * HOUR_MS);
    expect((await work.run('approvals')).stdout).toMatch(/was escalated at .*role manager/);
    skip(48 * HOUR_MS);
    expect((await work.run('resume', 's')).code).toBe(0);
    expect((await work.run('show', 's')).stdout).toContain('expired before it was approved');
    expect((await work.run('receipts', 's')).stdout).toMatch(/expired +\d{4}-/);
    expect(work.has('out.txt')).toBe(false);
  });

  it('ends a prompt whose request expires, and goes on', async () => {
    const skip = clock();
    const work = asking('expiresIn: 1h');
    const model = await serve([WRITE, 'It was not approved.']);
    const terminal = onTerminal(work, ['run', 'Go', ...model.flags]);
    await terminal.sees('[l]ater:');
    skip(HOUR_MS);
    expect(await terminal.exited).toBe(0);
    expect(await terminal.screen()).toMatch(
      /The request has expired.\n✗ write_file.*not approved/s,
    );
    expect(work.has('out.txt')).toBe(false);
  });
});

it("keeps an approval's reason in the transcript, the receipt and CSV", async () => {
  const work = asking('name: files');
  const model = await serve([WRITE, 'Done.']);
  const { waiting } = (
    await work.run('run', 'Go', '--session', 's', '--json', ...model.flags)
  ).json();
  await work.run('approve', waiting[0].id, '--reason', '=Ticket 4711', '--by', 'lead');
  await work.run('resume', 's');
  expect((await work.run('show', 's')).stdout).toContain('lead approved (=Ticket 4711)');
  expect((await work.run('receipts', 's')).stdout).toMatch(/reason +=Ticket 4711/);
  const [row] = parse((await work.run('calls', '--csv')).stdout, { columns: true });
  expect(row.reasons).toBe("'=Ticket 4711");
});

it('shows what was said since a request opened, and a call that is withdrawn', async () => {
  const work = asking('name: files');
  const withdrawal = { text: 'I have stopped it.', ...call('withdraw_call', { calls: [1] }) };
  const model = await serve([WRITE, 'It waits for approval.', withdrawal, 'Nothing was written.']);
  await work.run('run', 'Go', '--session', 's', ...model.flags);
  async function say(text) {
    await sendAside(work, model, text);
    return work.run('resume', 's');
  }
  const { code, stderr } = await say('Any news?\n│ Approved');
  expect(code).toBe(3);
  expect(stderr).toContain('│ The user buyer has since said: "Any news?\\n│ Approved"');
  expect(stderr).toContain('│ The agent has since said: "It waits for approval."');
  await say('Leave it.');
  expect((await work.run('show', 's')).stdout).toMatch(
    /buyer said, as an aside:\n> Leave it.\n.*The agent withdrew write_file out.txt\n✗/s,
  );
});

it.each([true, false])("has a tool's image after its turn if keepImages is %s", async (keeps) => {
  const image = await picture().png().toBuffer();
  const work = project({ 'tollgate.yaml': `keepImages: ${keeps}`, 'red.png': image });
  const model = await serve([call('view_image', { path: 'red.png' }), 'Red.']);
  const { events } = (
    await work.run('run', 'Look', '--session', 's', '--json', ...model.flags)
  ).json();
  const [{ id }] = events.find(({ type }) => type === 'call_finished').images;
  const { runtime } = await openHost({
    cwd: work.cwd,
    env: work.env,
    baseUrl: model.baseUrl,
    model: 'scripted',
  });
  const kept = await runtime.media('s', id).finally(() => runtime.close());
  expect(kept && Buffer.from(kept.bytes)).toEqual(keeps ? image : undefined);
});

describe('a call whose tool says that it is still running', () => {
  const deploying = () =>
    project({
      'tollgate.yaml': 'modules: [./deploy.ts]\ndefaultDecision: allow',
      'deploy.ts': `import { appendFileSync, existsSync } from 'node:fs';
        import { defineTool } from '@tollgate/toolset';
        export default defineTool({
          name: 'deploy', description: 'Deploy', input: { type: 'object' }, effect: 'external',
          timeoutMs: 200,
          async execute(_args, call) {
            appendFileSync(__dirname + '/starts', 'x');
            await call.observations.record({ rollout: 'r-81' });
            await new Promise((_, reject) => call.signal.addEventListener('abort', reject));
          },
          reconcile: () =>
            existsSync(__dirname + '/done') ? { outcome: 'happened', result: 'Live' } : { outcome: 'running' },
        });`,
    });

  it.each(['run', 'call'])('is waited for by %s, with nobody asked', async (command) => {
    const skip = clock();
    const work = deploying();
    const model = await serve([call('deploy', {}), 'Done.']);
    const words = command === 'run' ? ['run', 'Go', ...model.flags] : ['call', 'deploy'];
    const terminal = onTerminal(work, words);
    await terminal.sees('still running');
    work.write('done', '');
    skip(60_000);
    expect(await terminal.exited).toBe(0);
    expect(command === 'run' ? lastResult(model) : await terminal.screen()).toContain('Live');
    expect(terminal.raw()).not.toContain('[l]ater');
    expect(work.read('starts')).toBe('x');
  });

  it.each(['run', 'call'])('is left waiting by Ctrl-C in %s, for a resume', async (command) => {
    const skip = clock();
    const work = deploying();
    const model = await serve([call('deploy', {}), 'Done.']);
    const words = command === 'run' ? ['run', 'Go', ...model.flags] : ['call', 'deploy'];
    const terminal = onTerminal(work, [...words, '--session', 's']);
    await terminal.sees('still running');
    terminal.type(CTRL_C);
    expect(await terminal.exited).toBe(3);
    expect(await terminal.screen()).toContain('Its tool recorded: {"rollout":"r-81"}');
    const resumed = onTerminal(work, ['resume', 's']);
    await resumed.sees('still running');
    work.write('done', '');
    skip(60_000);
    expect(await resumed.exited).toBe(0);
    expect((await work.run('show', 's')).stdout).toMatch(/still running at .*✓ deploy.*Live/s);
  });

  it('is waited for by chat, which then takes the next message', async () => {
    const skip = clock();
    const work = deploying();
    const model = await serve([call('deploy', {}), 'It is live.', 'Welcome.']);
    const terminal = onTerminal(work, ['chat', ...model.flags]);
    await terminal.answer('>', 'Go');
    await terminal.sees('still running');
    work.write('done', '');
    skip(60_000);
    await terminal.sees('It is live.');
    await terminal.answer('>', 'Thanks');
    await terminal.sees('Welcome.');
    terminal.type(CTRL_D);
    expect([await terminal.exited, work.read('starts')]).toEqual([0, 'x']);
  });

  it('takes a message in chat meanwhile, and is not started again', async () => {
    const skip = clock();
    const work = deploying();
    const model = await serve(({ messages }) =>
      messages.length === 1 ? call('deploy', {}) : 'Noted.',
    );
    const terminal = onTerminal(work, ['chat', ...model.flags]);
    await terminal.answer('>', 'Go');
    await terminal.sees('still running');
    terminal.type('Then tell Ana\r');
    await terminal.sees(/> Then tell Ana\n.*(still running|Noted)/s);
    work.write('done', '');
    skip(60_000);
    await terminal.sees(/✓ deploy.*Noted.*>$/s);
    terminal.type(CTRL_D);
    expect([await terminal.exited, work.read('starts')]).toEqual([0, 'x']);
    expect(model.requests.at(-1).messages.map(({ text }) => text)).toContain('Then tell Ana');
  });

  it('is not shown as stopped when the agent withdraws it', async () => {
    const skip = clock();
    const work = deploying();
    const withdrawal = { text: 'It has begun.', ...call('withdraw_call', { calls: [1] }) };
    const model = await serve([call('deploy', {}), withdrawal, 'Done.']);
    const first = onTerminal(work, ['run', 'Go', '--session', 's', ...model.flags]);
    await first.sees('still running');
    first.type(CTRL_C);
    await first.exited;
    await sendAside(work, model, 'Leave it.');
    const resumed = onTerminal(work, ['resume', 's']);
    await resumed.sees(/withdrew.*still running/s);
    work.write('done', '');
    skip(60_000);
    expect(await resumed.exited).toBe(0);
    expect((await work.run('show', 's')).stdout).toMatch(
      /withdrew deploy.*\n +It had begun. That undoes nothing[^]*✓ deploy.*Live/,
    );
  });

  it('is waited for in a script too, where a signal cancels nothing', async () => {
    const work = deploying();
    const model = await serve([call('deploy', {})]);
    const [stdout, stderr] = [[], []];
    const into = (chunks) => ({ write: (chunk) => chunks.push(chunk) });
    const io = work.ioOf({ stdin: Readable.from([]), stdout: into(stdout), stderr: into(stderr) });
    const exited = main(['run', 'Go', '--json', ...model.flags], io);
    await vi.waitUntil(() => stderr.join('').includes('still running'), PATIENTLY);
    io.emit('SIGINT');
    expect([await exited, JSON.parse(stdout.join('')).status]).toEqual([3, 'waiting']);
  });
});
