import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { project, serve, WRITE } from './project.ts';

async function finished() {
  const work = project();
  const model = await serve([WRITE, 'Done.', 'Hello.']);
  const { json } = await work.run('run', 'Write it', '--session', 's', '--json', ...model.flags);
  await work.run('approve', json().waiting[0].id, '--by', 'lead');
  await work.run('resume', 's');
  return { work, model };
}

describe('records', () => {
  it('lists sessions, newest first', async () => {
    const { work, model } = await finished();
    await work.run('run', 'Greet', '--session', 'second', ...model.flags);
    expect((await work.run('sessions')).stdout).toMatch(
      /^second {2}\w+ .*Z {2}Greet\ns {7}\w+ .*Write it\n$/,
    );
    const { json, stderr } = await work.run('sessions', '--limit', '1', '--json');
    expect(json()).toMatchObject([{ sessionId: 'second' }]);
    const [, cursor] = /--after '(.+)'/.exec(stderr);
    const rest = await work.run('sessions', '--after', cursor, '--json');
    expect([rest.json(), rest.stderr]).toMatchObject([[{ sessionId: 's' }], '']);
  });

  it('creates no data folder by looking', async () => {
    const work = project();
    expect((await work.run('sessions', '--json')).json()).toEqual([]);
    expect((await work.run('keys')).code).toBe(2);
    expect(existsSync(work.dataDir)).toBe(false);
  });

  it('shows a transcript and receipts', async () => {
    const { work } = await finished();
    expect((await work.run('show', 's')).stdout).toMatch(
      /^> Write it\n\? write_file out.txt {2}needs approval\n {2}lead approved.*\n✓ write_file.*\nDone.\n$/,
    );
    expect((await work.run('show', 's', '--json')).json().at(-1).type).toBe('run_ended');
    expect((await work.run('receipts', 's')).stdout).toMatch(/approved by +lead \(asserted\)/);
    expect((await work.run('receipts', 's', '--json')).json()).toMatchObject([
      { tool: 'write_file', outcome: { status: 'success' } },
    ]);
  });

  it('verifies a session, also against a kept head', async () => {
    const { work } = await finished();
    const [, head] = /^Head: (\S+)$/m.exec((await work.run('verify', 's')).stdout);
    expect((await work.run('verify', 's', '--head', head, '--json')).json().ok).toBe(true);
    expect((await work.run('verify', 's', '--head', `9${head}`)).code).toBe(1);
    expect((await work.run('verify', 's', '--head', 'abc')).code).toBe(2);
  });

  it("verifies an export only if it is untouched, and only by the signer's key", async () => {
    const { work } = await finished();
    const exported = (await work.run('export', 's')).stdout;
    const other = project({
      's.json': exported,
      'forged.json': exported.replaceAll('Write it', 'Wreck it'),
      'cut.json': exported.slice(0, 500),
      'keys.pem': `\ufeff${(await work.run('keys')).stdout.replaceAll('\n', '\r\n')}`,
      'stranger.pem': (await (await finished()).work.run('keys')).stdout,
    });
    const verify = async (file, key) => (await other.run('verify', file, '--key', key)).code;
    expect(await verify('s.json', 'keys.pem')).toBe(0);
    expect(await verify('forged.json', 'keys.pem')).toBe(1);
    expect(await verify('cut.json', 'keys.pem')).toBe(1);
    expect(await verify('s.json', 'stranger.pem')).toBe(1);
    expect(await verify('s.json', 's.json')).toBe(2);
    expect((await other.run('verify', 's.json')).stderr).toContain('with --key FILE');
  });

  it('replays a new policy, and runs nothing', async () => {
    const { work, model } = await finished();
    work.write('out.txt', 'untouched');
    work.write('strict.yaml', 'policy: [{ name: frozen, effect: write, decision: deny }]');
    expect((await work.run('policy', 'replay', '--config', 'strict.yaml')).stdout).toBe(
      's  write_file out.txt\n  ask (default) → deny (frozen)\n1 call in 1 session would be decided differently.\n',
    );
    expect((await work.run('policy', 'replay', 's', '--json')).json()).toEqual({
      sessions: 1,
      differences: [],
      skipped: [],
    });
    expect([work.read('out.txt'), model.requests.length]).toEqual(['untouched', 2]);
  });
});
