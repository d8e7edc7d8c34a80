import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { project } from './project.ts';
import { tamper, withProgram } from './store.ts';

/** A store with two refunds, and a way to keep what a command prints. */
async function proven() {
  const work = project();
  const { callId } = await withProgram(work.dataDir, async ({ call }) => {
    await call('other', 'not for the auditor');
    return call('s', 'kettle \x1b[2J\u202e', { attributes: { customer: '007' } });
  });
  async function save(file, ...argv) {
    const { code, stdout, stderr } = await work.run(...argv);
    expect([code, stderr]).toEqual([0, '']);
    work.write(file, stdout);
  }
  await save('keys.pem', 'keys');
  await save('proof.json', 'prove', 's', callId);
  await save('note.txt', 'checkpoint');
  const verify = (file, keys = 'keys.pem') => work.run('verify', file, '--key', keys);
  return { work, callId, save, verify };
}

describe('verify FILE', () => {
  it('tells a proof, a checkpoint, growth and an export apart, and shows what each proves', async () => {
    const { work, save, verify } = await proven();
    const note = await withProgram(work.dataDir, ({ runtime }) => runtime.checkpoint());
    expect(work.read('note.txt')).toBe(note);
    await withProgram(work.dataDir, ({ call }) => call('later', 'x'));
    await save('growth.json', 'checkpoint', '--since', 'note.txt');
    await save('s.json', 'export', 's');
    expect((await work.run('keys', '--note')).stdout).toMatch(`${note.split('\n')[0]}+`);
    fs.rmSync(work.dataDir, { recursive: true });

    const { stdout } = await verify('proof.json');
    expect(stdout).toMatch(/holds this call.*session +s\n.*customer="007".*outcome +success/s);
    expect(stdout).toContain('{"text":"kettle \\u001b[2J\\u202e"}');
    expect((await verify('note.txt')).stdout).toMatch(/a checkpoint of the log \S+, at 2 leaves/);
    expect((await verify('growth.json')).stdout).toMatch(/at 3 leaves, holds all .* at 2 leaves/);
    expect((await verify('s.json')).stdout).toMatch(/Verified: \d+ events/);
    for (const file of ['proof.json', 'note.txt']) {
      work.write(file, `\ufeff\r\n${work.read(file).replaceAll('\n', '\r\n')}\r\n`);
      expect((await verify(file)).code).toBe(0);
    }
  });

  it('takes a checkpoint as JSON too, as the flags that name one do', async () => {
    const { work, save, verify } = await proven();
    await save('note.json', 'checkpoint', '--json');
    expect(await verify('note.json')).toMatchObject({
      code: 0,
      stdout: (await verify('note.txt')).stdout,
    });
    await save('growth.json', 'checkpoint', '--since', 'note.json');
    const verifyAll = () => work.run('verify', '--all', '--checkpoint', 'note.json');
    expect((await verifyAll()).code).toBe(0);
    work.write('note.json', work.read('note.json').replace('\\n2\\n', '\\n3\\n'));
    expect([(await verify('note.json')).code, (await verifyAll()).code]).toEqual([1, 1]);
  });

  it('fails an altered file, saying where', async () => {
    const { work, verify } = await proven();
    for (const [file, from, to, where] of [
      ['proof.json', 'kettle', 'castle', 'openings.action'],
      ['proof.json', 'success', 'failure', 'The leaf'],
      ['proof.json', 'tollgate-proof-1', 'tollgate-proof-9', 'tollgate-proof-9'],
      ['proof.json', /}\n$/, '', 'not whole JSON'],
      ['proof.json', /^/, '```json\n', 'not whole JSON'],
      ['note.txt', /.*/s, '', 'is empty'],
      ['note.txt', '\n2\n', '\n3\n', 'its size'],
      ['note.txt', '\n2\n', '\ntwo\n', 'line 2'],
    ]) {
      work.write('altered', work.read(file).replace(from, to));
      const { code, stdout } = await verify('altered');
      expect([code, stdout]).toEqual([1, expect.stringContaining(where)]);
    }
  });

  it('takes no private key, and passes over no broken block', async () => {
    const { work, verify } = await proven();
    const secret = await verify('proof.json', join(work.dataDir, 'journal.db.key'));
    expect([secret.code, secret.stderr]).toEqual([2, expect.stringContaining('a private key')]);
    work.write('cut.pem', `${work.read('keys.pem')}-----BEGIN TOLLGATE REVOKED KEY-----\nMCow`);
    expect((await verify('proof.json', 'cut.pem')).code).toBe(2);
  });

  it.each([
    'verify',
    'verify s --all',
    'verify s --checkpoint note.txt',
    'prove s nothing',
    'keys lst',
  ])('%s exits 2', async (line) =>
    expect((await (await proven()).work.run(...line.split(' '))).code).toBe(2),
  );
});

it('verify --all names each faulty session, and reports an erased one as erased', async () => {
  const { work } = await proven();
  await withProgram(work.dataDir, async ({ call }) => {
    for (const id of ['changed', 'gone']) await call(id, 'kettle');
  });
  await work.run('erase', '--session', 'other', '--yes');
  const verifyAll = () => work.run('verify', '--all', '--checkpoint', 'note.txt');
  expect((await verifyAll()).stdout).toMatch(
    /^✓ Verified: 3 sessions.*\nThe log records 1 session erased/,
  );
  tamper(
    work.dataDir,
    `UPDATE events SET body = replace(body, 'kettle', 'castle') WHERE session_id = 'changed';
     DELETE FROM events WHERE session_id = 'gone'; DELETE FROM sessions WHERE session_id = 'gone'`,
  );
  const { code, stdout } = await verifyAll();
  expect([code, stdout.match(/^ {2}\w+:/gm)]).toEqual([1, ['  changed:', '  gone:']]);
});

describe('keys', () => {
  const states = async (work) => (await work.run('keys', 'list', '--json')).json();

  it('indexes nothing, and still prints once every session is erased', async () => {
    const { work } = await proven();
    await withProgram(work.dataDir, ({ journal }) => journal.index.clear());
    await work.run('keys');
    expect(await withProgram(work.dataDir, ({ journal }) => journal.index.countMarks())).toBe(2);
    for (const id of ['s', 'other']) await work.run('erase', '--session', id, '--yes');
    expect((await work.run('keys')).stdout).toBe(work.read('keys.pem'));
  });

  it('ends a retired key: it approves nothing new, and its sessions still open and export', async () => {
    const { work, save, verify } = await proven();
    const keyFile = join(work.dataDir, 'journal.db.key');
    const stolen = fs.readFileSync(keyFile, 'utf8');
    const [{ keyId }] = await states(work);
    await work.run('keys', 'rotate');
    const unnamed = await work.run('keys', 'revoke', '--yes');
    expect([unnamed.code, unnamed.stderr]).toEqual([
      2,
      expect.stringContaining(`${keyId} (retired)`),
    ]);
    expect((await work.run('keys', 'revoke', keyId)).code).toBe(2);
    expect(await states(work)).toMatchObject([{ state: 'current' }, { keyId, state: 'retired' }]);
    expect((await work.run('keys', 'revoke', keyId, '--yes')).stdout).toContain(
      'take a new backup',
    );
    expect(await states(work)).toMatchObject([{ state: 'current' }, { keyId, state: 'revoked' }]);

    await save('new.pem', 'keys');
    await save('s.json', 'export', 's');
    expect(work.read('new.pem')).toContain('TOLLGATE REVOKED KEY');
    for (const argv of [
      ['show', 's'],
      ['verify', 's'],
      ['verify', '--all'],
    ])
      expect((await work.run(...argv)).code).toBe(0);
    expect((await verify('s.json', 'new.pem')).code).toBe(0);

    const deploy = [
      'call',
      'write_file',
      '--args',
      '{"path":"live","content":"v2"}',
      '--session',
      'd',
    ];
    const [{ id }] = (await work.run(...deploy, '--json')).json().waiting;
    // The thief signs with the old key, and takes the others for public ones.
    const own = fs.readFileSync(keyFile, 'utf8');
    fs.writeFileSync(keyFile, stolen + work.read('new.pem').split(/(?=-----BEGIN TOLL)/)[0]);
    expect((await work.run('approve', id, '--by', 'thief')).code).toBe(0);
    await save('forged.json', 'export', 'd');
    fs.writeFileSync(keyFile, own);
    expect((await work.run('resume', 'd')).code).not.toBe(0);
    expect(work.has('live')).toBe(false);
    expect((await verify('forged.json', 'new.pem')).code).toBe(1);
  });

  it('replaces the key that signs, unless the checkpoint is refused', async () => {
    const { work } = await proven();
    await withProgram(work.dataDir, ({ call }) => call('after', 'x'));
    work.write('bad.txt', work.read('note.txt').replace('\n2\n', '\n1\n'));
    const revoke = (file) => work.run('keys', 'revoke', '--checkpoint', file, '--yes');
    expect((await revoke('bad.txt')).code).toBe(1);
    expect(await states(work)).toHaveLength(1);
    expect((await revoke('note.txt')).code).toBe(0);
    expect(await states(work)).toMatchObject([{ state: 'current' }, { trustedLeaves: 2 }]);
    expect((await work.run('verify', 's')).code).toBe(0);
    expect((await work.run('verify', 'after')).code).toBe(1);
  });
});
