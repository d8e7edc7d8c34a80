import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, it, vi } from 'vitest';
import { main } from '../src/main.ts';
import { PATIENTLY, project, serve, WRITE } from './project.ts';
import { SHOP } from './shop.ts';
import { CTRL_C, onTerminal } from './terminal.ts';

const CHOICE = '[l]ater:';
const args = (value) => ['--args', JSON.stringify(value)];
const READ = ['call', 'read_file', ...args({ path: 'notes.md' })];
const SAVE = ['call', 'write_file', ...args({ path: 'out.txt', content: "it's new\n" })];
const pay = (receipt?) => ['call', 'shop__pay', ...args({ receipt })];

/** The words of the last command that was printed, as a shell would split them. */
const lastCommand = (text) =>
  [...text.matchAll(/^ {2}tollgate (.*)$/gm)]
    .at(-1)[1]
    .match(/(?:'[^']*'|\\'|[^\s'])+/g)
    .map((word) => word.replace(/'([^']*)'|\\(')/g, '$1$2'));

/** Starts a command with this on standard input, and gives its `io` for signals. */
function piped(work, argv, ...input) {
  const printed = { stdout: '', stderr: '' };
  const pipe = (name) => ({ write: (text) => (printed[name] += text) });
  const io = work.ioOf({
    stdin: Readable.from(input),
    stdout: pipe('stdout'),
    stderr: pipe('stderr'),
  });
  return { io, ended: main(argv, io).then((code) => ({ code, ...printed })) };
}

async function waiting(work, ...more) {
  const reply = (await work.run(...SAVE, '--session', 's', '--json', ...more)).json();
  return reply.waiting[0].id;
}

describe('call', () => {
  it('prints the output alone, with no model and none of its keys', async () => {
    const notes = 'Milk\nTea\u00adbags\n';
    const work = project({ 'notes.md': notes, 'tollgate.yaml': 'model: { name: openai/gpt-5 }' });
    const { code, stdout, stderr } = await work.run(...READ, '--session', 's');
    const reply = (await work.run(...READ, '--json')).json();
    expect({ code, stdout, stderr }).toEqual({ code: 0, stdout: notes, stderr: 'Session s\n' });
    expect(reply).toMatchObject({ status: 'success', output: notes, joined: false, waiting: [] });
  });

  it('lets no output steer a terminal, and keeps it whole with --json', async () => {
    const work = project({ 'notes.md': 'a\x1b[2Jb\n' });
    expect(await work.run(...READ)).toMatchObject({
      stdout: 'a\\u001b[2Jb\n',
      stderr: expect.stringContaining('written as escapes'),
    });
    expect((await work.run(...READ, '--json')).json().output).toBe('a\x1b[2Jb\n');
  });

  it.each([
    [['call', 'no_such_tool'], 'rejected', /^Not run \(/],
    [['call', 'read_file', ...args({ path: 7 })], 'rejected', /^Not run \(/],
    [READ, 'failure', /^Failed \(path_not_found\)/],
  ])('%j exits 1 as %s, with a receipt', async (argv, status, said) => {
    const work = project();
    const { code, stdout, stderr } = await work.run(...argv, '--session', 's');
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringMatching(said)]);
    expect((await work.run('receipts', 's', '--json')).json()).toHaveLength(1);
    expect((await work.run(...argv, '--json')).json().status).toBe(status);
  });

  it.each([
    [['--args', '[]'], 'one JSON object'],
    [['--args', '{"path":'], 'one JSON object'],
    [['--args', '{"id":1790000000000000123}'], 'the number 1790000000000000123'],
    [['--args', '-'], 'one JSON object'],
    [['--args', '-', '--token-file', '-'], 'Only one of'],
    [['--session', '@acme:a'], 'tollgate serve'],
    [['--session', 's', '--attribute', '7=a'], 'must start with a letter'],
  ])('%j exits 2, and leaves nothing behind', async (flags, message) => {
    const work = project();
    const { code, stderr } = await work.run('call', 'read_file', ...flags);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect((await work.run('sessions', '--json')).json()).toEqual([]);
    const launches = join(work.dataDir, 'sessions');
    expect(existsSync(launches) ? readdirSync(launches).join() : '').not.toContain('.json');
  });

  it('takes no id that automations keep', async () => {
    const { json } = await project().run(...READ, '--session', 'automation:def:a', '--json');
    expect(json().error.code).toBe('session_reserved');
  });

  it('reads arguments from standard input, as a file was saved', async () => {
    const work = project({ 'é.md': 'Milk\n' });
    const argv = ['call', 'read_file', '--args', '-'];
    const bytes = Buffer.from('\ufeff{\r\n"path": "é.md"\r\n}\r\n');
    const cut = bytes.indexOf('é') + 1;
    const read = await piped(work, argv, bytes.subarray(0, cut), bytes.subarray(cut)).ended;
    expect(read).toMatchObject({ code: 0, stdout: 'Milk\n' });
    const latin = await piped(work, argv, Buffer.from('{"path":"é.md"}', 'latin1')).ended;
    expect(latin).toMatchObject({ code: 2, stderr: expect.stringContaining('not UTF-8') });
    const long = await piped(work, argv, Buffer.alloc(17 * 2 ** 20, ' ')).ended;
    expect(long).toMatchObject({ code: 2, stderr: expect.stringContaining('16 MiB') });
  });

  it('waits, and prints the command that goes on with the same call', async () => {
    const work = project();
    const first = await work.run(...SAVE);
    expect([first.code, first.stdout, work.has('out.txt')]).toEqual([3, '', false]);
    const again = lastCommand(first.stderr);
    expect((await work.run(...again)).code).toBe(3);
    const [{ id, sessionId }, ...others] = (await work.run('approvals', '--json')).json();
    expect(others).toEqual([]);

    await work.run('approve', id);
    const elsewhere = join(work.root, 'elsewhere');
    mkdirSync(elsewhere);
    const { code, stderr } = await work.runIn(elsewhere, ...again);
    expect([code, stderr, work.read('out.txt')]).toEqual([
      0,
      expect.not.stringContaining('not run again'),
      "it's new\n",
    ]);
    expect((await work.run('receipts', sessionId, '--json')).json()).toHaveLength(1);
  });

  it('prints no secret in that command', async () => {
    const work = project();
    work.env.SHOP_API_KEY = 'k-5f1c9e7a2b8d4c60';
    const secret = args({ path: 'a.txt', content: work.env.SHOP_API_KEY });
    const { code, stderr } = await work.run('call', 'write_file', ...secret, '--session', 's');
    expect([code, lastCommand(stderr)]).toEqual([
      3,
      ['call', 'write_file', '--args', '-', '--session', 's'],
    ]);
    expect(stderr).not.toContain(work.env.SHOP_API_KEY);
  });

  it('acts once for a key, and refuses that key for another call', async () => {
    const work = project(SHOP);
    const once = [...pay('No. 1\r\nThanks'), '--key', 'k'];
    const [first, second] = [await work.run(...once), await work.run(...once, '--session', 'b')];
    expect([second.code, second.stdout, work.read('ledger')]).toEqual([0, first.stdout, 'paid\n']);
    expect(first.stdout).toBe('No. 1\r\nThanks\n');
    expect(second.stderr).toContain('not run again');
    const other = await work.run(...pay('No. 2'), '--key', 'k', '--json');
    expect([other.code, other.json().error.code]).toEqual([1, 'call_conflict']);
  });

  it('carries an approved call out only in the workspace that it was asked for', async () => {
    const work = project({ 'tollgate.yaml': '{}', 'a/.keep': '', 'b/.keep': '' });
    const keyed = [...SAVE, '--key', 'k', '--json'];
    const { waiting } = (await work.run(...keyed, '--workspace', 'a')).json();
    await work.run('approve', waiting[0].id);
    expect((await work.run(...keyed, '--workspace', 'b')).code).toBe(2);
    expect((await work.run(...keyed)).code).toBe(0);
    expect(['a/out.txt', 'b/out.txt', 'out.txt'].map(work.has)).toEqual([true, false, false]);
  });

  it('says after Ctrl-C what is known of the action, and does not run it again', async () => {
    const work = project(SHOP);
    const argv = [...pay(), '--session', 's', '--json'];
    const { io, ended } = piped(work, argv);
    await vi.waitFor(() => expect(work.has('ledger')).toBe(true), PATIENTLY);
    io.emit('SIGINT');
    const { code, stdout } = await ended;
    const { waiting } = JSON.parse(stdout);
    expect([code, waiting]).toMatchObject([3, [{ kind: 'unknown_outcome' }]]);
    expect((await work.run('resume', 's')).code).toBe(3);
    await work.run('settle', waiting[0].id, '--outcome', 'happened', '--result', 'Paid');
    expect((await work.run(...argv)).json()).toMatchObject({
      status: 'success',
      output: expect.stringContaining('Paid'),
    });
    expect(work.read('ledger')).toBe('paid\n');
  });
});

describe('call on a terminal', () => {
  it('asks in place, and goes on', async () => {
    const work = project();
    const terminal = onTerminal(work, SAVE);
    await terminal.answer(CHOICE, 'y');
    expect([await terminal.exited, work.read('out.txt')]).toEqual([0, "it's new\n"]);
    expect(await terminal.screen()).toMatch(/^┌ Approval needed: write_file.*\+it's new/s);
  });

  it('ends at Ctrl-C only the call that it asks about', async () => {
    const work = project();
    const other = ['call', 'write_file', ...args({ path: 'b', content: '' }), '--session', 's'];
    await work.run(...other);
    const terminal = onTerminal(work, [...SAVE, '--session', 's']);
    await terminal.sees(CHOICE);
    terminal.type(CTRL_C);
    expect([await terminal.exited, work.has('out.txt')]).toEqual([1, false]);
    expect((await work.run('approvals', '--json')).json()).toMatchObject([{ args: { path: 'b' } }]);
  });
});

describe('a session of direct calls', () => {
  it('is resumed with no model, and keeps the result for its caller', async () => {
    const work = project();
    const id = await waiting(work);
    expect((await work.run('resume', 's')).code).toBe(3);
    const next = lastCommand((await work.run('approve', id, '--by', 'lead')).stdout);
    expect(await work.run(...next)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^✓ write_file out.txt.*\n$/),
    });
    work.write('out.txt', 'changed since');
    const again = await work.run(...SAVE, '--session', 's');
    expect([again.code, work.read('out.txt')]).toEqual([0, 'changed since']);
    expect(again.stderr).toContain('not run again');
    expect((await work.run('resume', 's', '--json')).json()).toEqual({
      sessionId: 's',
      status: 'completed',
      receipts: [],
      waiting: [],
    });
    expect((await work.run('show', 's')).stdout).toMatch(
      /^\S+ called write_file out.txt\n\? write_file out.txt {2}needs approval\n {2}lead approved: write_file out.txt\n✓ write_file out.txt.*\n$/,
    );
    expect((await work.run('sessions')).stdout).toMatch(/^s {2}idle .*Z {2}write_file out.txt\n$/);
    work.write('strict.yaml', 'policy: [{ name: frozen, effect: write, decision: deny }]');
    expect((await work.run('policy', 'replay', '--config', 'strict.yaml')).stdout).toContain(
      'ask (default) → deny (frozen)',
    );
  });

  it('is cancelled', async () => {
    const work = project();
    await waiting(work);
    expect((await work.run('cancel', 's')).code).toBe(0);
    expect((await work.run('approvals', '--json')).json()).toEqual([]);
    expect([(await work.run(...SAVE, '--session', 's')).code, work.has('out.txt')]).toEqual([
      1,
      false,
    ]);
  });

  it('shows an approval that a denial overtook as having had no effect', async () => {
    const work = project();
    const id = await waiting(work);
    await work.run('approve', id, '--by', 'ann');
    await work.run('deny', id, '--by', 'bob');
    expect((await work.run('resume', 's')).code).toBe(1);
    expect((await work.run('show', 's')).stdout).toMatch(
      / {2}ann approved \(no effect\): .*\n {2}bob denied: .*\n✗ write_file out.txt {2}Not run: bob/,
    );
  });

  it('shows the first of two approvals as not used yet', async () => {
    const work = project({
      'tollgate.yaml': 'policy: [{ tool: write_file, decision: ask, approvers: 2 }]',
    });
    await work.run('approve', await waiting(work), '--by', 'ann');
    await work.run('resume', 's');
    expect((await work.run('show', 's')).stdout).toContain('ann approved (not used yet): ');
  });

  it('can have turns too, and lends them no --allow', async () => {
    const work = project({ 'notes.md': 'Milk' });
    const model = await serve([WRITE, 'Done.']);
    await work.run(...READ, '--session', 's', '--allow', 'write_file');
    const turn = await work.run('run', 'Go', '--session', 's', '--json', ...model.flags);
    await work.run(...READ, '--session', 's', '--allow', 'write_file');
    expect([turn.code, (await work.run('resume', 's')).code]).toEqual([3, 3]);
    await work.run('approve', turn.json().waiting[0].id);
    expect((await work.run('resume', 's')).stdout).toBe('Done.\n');

    const later = ['call', 'write_file', ...args({ path: 'b', content: 'b' }), '--session', 's'];
    await work.run('approve', (await work.run(...later, '--json')).json().waiting[0].id);
    expect([(await work.run('resume', 's')).code, work.read('b')]).toEqual([0, 'b']);
  });
});
