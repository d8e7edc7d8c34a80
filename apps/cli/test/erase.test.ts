import * as fs from 'node:fs';
import { join } from 'node:path';
import { eraseSessions } from '@tollgate/host/internal';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { call, project, serve } from './project.ts';
import { filesWith, withProgram } from './store.ts';
import { onTerminal } from './terminal.ts';

const MARKER = 'zqxmarkerzqx';

const listed = async (work) =>
  (await work.run('sessions', '--json')).json().map(({ sessionId }) => sessionId);

/** A customer's session, with the marker wherever a customer's data can be, and someone else's. */
async function marked() {
  const work = project({ 'tollgate.yaml': '', [`${MARKER}/${MARKER}.txt`]: MARKER });
  const model = await serve([call('read_file', { path: `${MARKER}.txt` }), `Dear ${MARKER}`]);
  const whose = ['--attribute', 'customer=007', '--attribute', `name=${MARKER}`];
  const where = ['--session', `s-${MARKER}`, '--workspace', MARKER];
  const { code } = await work.run('run', `I am ${MARKER}`, ...whose, ...where, ...model.flags);
  expect([code, (await work.run('calls', '--search', MARKER, '--count')).stdout]).toEqual([
    0,
    '1\n',
  ]);
  expect(filesWith(work.dataDir, MARKER)).toHaveLength(2);
  return work;
}

describe('erase', () => {
  it('leaves no byte of a customer in the data folder, and all proofs standing', async () => {
    const work = await marked();
    await withProgram(work.dataDir, (program) =>
      program.call('seven', 'x', { attributes: { customer: 7 } }),
    );
    work.write('note.txt', (await work.run('checkpoint')).stdout);
    const erase = (...flags) => work.run('erase', '--attribute', 'customer=007', ...flags);

    expect((await erase('--dry-run', '--yes')).stdout).toBe(
      `This would erase 1 session for good:\n  s-${MARKER}\n`,
    );
    expect(await erase()).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/s-zqx.*add --yes/s),
    });
    expect((await erase('--tenant', 'acme', '--yes')).stderr).toBe('No session matches.\n');
    expect(await listed(work)).toHaveLength(2);

    const { code, stdout, stderr } = await erase('--yes');
    expect([code, stdout]).toEqual([0, 'Erased 1 session.\n']);
    expect(stderr).toMatch(/hashed keys stay until their window ends.*Backups/s);
    expect(filesWith(work.dataDir, MARKER)).toEqual([]);
    expect(await listed(work)).toEqual(['seven']);
    expect((await work.run('verify', '--all', '--checkpoint', 'note.txt')).code).toBe(0);
  });

  it('also removes the launch of a session that a program has erased', async () => {
    const work = await marked();
    await work.run('call', 'read_file', '--args', '{"path":"tollgate.yaml"}', '--session', 'stays');
    await withProgram(work.dataDir, ({ runtime }) => runtime.erase({ sessionId: `s-${MARKER}` }));
    const folder = join(work.dataDir, 'sessions');
    for (const name of fs.readdirSync(folder)) fs.utimesSync(join(folder, name), 0, 0);
    await work.run('erase', '--attribute', 'customer=007', '--yes');
    expect(filesWith(work.dataDir, MARKER)).toEqual([]);
    expect(filesWith(folder, work.cwd)).toHaveLength(1);
  });

  it("finds a server's session by the name that its tenant knows", async () => {
    const work = project();
    await withProgram(work.dataDir, async (program) => {
      for (const id of ['@acme:s', '@other:s']) await program.call(id, 'x');
    });
    expect((await work.run('erase', '--session', 's', '--yes')).stderr).toContain('add --tenant');
    await work.run('erase', '--session', 's', '--tenant', 'acme', '--yes');
    expect(await listed(work)).toEqual(['@other:s']);
  });

  it('names what it kept, and exits with 1', async () => {
    const work = project();
    await withProgram(work.dataDir, async (program) => {
      for (const id of ['busy', 'done'])
        await program.call(id, 'x', { attributes: { customer: 'c' } });
      await program.journal.claim('busy');
      const { code, stdout } = await work.run('erase', '--attribute', 'customer=c', '--yes');
      expect([code, stdout]).toEqual([
        1,
        expect.stringMatching(/^Erased 1 .*\nKept 1 session:\n {2}busy: /),
      ]);
    });
    expect(await listed(work)).toEqual(['busy']);
  });

  it('names a match that waits to be adopted as kept, and exits with 1', async () => {
    const work = project({ 'tollgate.yaml': '' });
    // Once the data folder is shared, the journal at its top is no project's.
    fs.mkdirSync(join(work.dataDir, 'projects'), { recursive: true });
    await withProgram(work.dataDir, async (program) => {
      await program.call('@acme:old', 'x', { attributes: { customer: 'c' } });
      await program.call('other', 'x', { attributes: { customer: 'd' } });
    });
    await work.run('call', 'list_files', '--session', 'own', '--attribute', 'customer=c');
    const erase = (...flags) => work.run('erase', ...flags, '--yes');
    const kept = /Kept 1 session:\n {2}@acme:old: .*tollgate adopt/;

    const first = await erase('--attribute', 'customer=c');
    expect([first.code, first.stdout]).toEqual([1, expect.stringMatching(/^Erased 1 /)]);
    expect(first.stdout).toMatch(kept);
    const named = await erase('--session', 'old', '--tenant', 'acme');
    expect([named.code, named.stdout]).toEqual([1, expect.stringMatching(kept)]);
    expect((await erase('--attribute', 'customer=c', '--dry-run')).code).toBe(1);
    expect((await erase('--attribute', 'customer=e')).code).toBe(0);

    await work.run('adopt', '@acme:old');
    const last = await erase('--attribute', 'customer=c');
    expect([last.code, last.stdout]).toEqual([0, 'Erased 1 session.\n']);
  });

  it('keeps a session that began while it was asking', async () => {
    const work = project();
    const attributes = { customer: 'c' };
    const begin = (id) => withProgram(work.dataDir, ({ call }) => call(id, 'x', { attributes }));
    await begin('shown');
    const { erasure } = await eraseSessions({ cwd: work.cwd, env: work.env }, { attributes }, () =>
      begin('later').then(() => true),
    );
    expect(erasure).toMatchObject({ sessionIds: ['shown'], kept: [{ sessionId: 'later' }] });
    expect(await listed(work)).toEqual(['later']);
  });

  it('says so when a session is an automation itself', async () => {
    const body = { type: 'tool', id: 'look', tool: 'list_files' };
    const work = project({ 'pay.yaml': JSON.stringify({ name: 'pay', objective: 'Look', body }) });
    await work.run('automation', 'publish', 'pay.yaml');
    const { stdout } = await work.run('erase', '--session', 'automation:def:pay', '--dry-run');
    expect(stdout).toContain('is the automation pay itself, with its revisions and grants');
  });

  it('asks at a terminal, where what was typed before the question is no answer', async () => {
    const work = project();
    await withProgram(work.dataDir, (program) => program.call('s', 'x'));
    for (const [answer, code, left] of [
      ['', 1, ['s']],
      ['y', 0, []],
    ]) {
      const terminal = onTerminal(work, ['erase', '--session', 's']);
      terminal.type('y\r');
      await terminal.answer('Erase them? [y]es [n]o:', answer);
      expect([await terminal.exited, await listed(work)]).toEqual([code, left]);
    }
  });

  it.each([[[]], [['--tenant', 'acme']], [['--session', 's', '--attribute', 'a=b']]])(
    'refuses %j',
    async (flags) => {
      const work = project();
      await withProgram(work.dataDir, (program) => program.call('s', 'x'));
      expect([(await work.run('erase', ...flags, '--yes')).code, await listed(work)]).toEqual([
        2,
        ['s'],
      ]);
    },
  );
});

it('prune deletes what is finished and old, whole, and nothing without the setting', async () => {
  const work = await marked();
  await withProgram(work.dataDir, (program) => program.call('open', 'x', { tool: 'deploy' }));
  expect((await work.run('prune')).stderr).toContain('everything is kept');
  expect(await listed(work)).toHaveLength(2);
  work.write('tollgate.yaml', 'retention: { sessions: 7d }');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * 86_400_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect((await work.run('prune')).stdout).toBe('Deleted 1 session and 0 automation runs.\n');
  expect([await listed(work), filesWith(work.dataDir, MARKER)]).toEqual([['open'], []]);
  expect((await work.run('verify', '--all')).stdout).toContain('1 session expired');
});
