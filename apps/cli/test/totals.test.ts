import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { project } from './project.ts';

const ALLOW = { tool: 'write_file', decision: 'allow' };
const daily = (limit = {}, rule = {}) => ({
  name: 'daily',
  tool: 'write_file',
  limit: { sum: 'double(args.content)', per: 'attributes.who', within: '24h', max: 500, ...limit },
  decision: 'ask',
  ...rule,
});
// Its key is not in the environment.
const file = (...rules) => JSON.stringify({ model: 'openai/gpt-5', policy: [ALLOW, ...rules] });

/** A project in which writing a number spends that much, each time in a session of its own. */
function shop(...rules) {
  const work = project({ 'tollgate.yaml': file(...rules) });
  let count = 0;
  function spend(amount, who = 'who=ada') {
    const args = JSON.stringify({ path: `${++count}.txt`, content: String(amount) });
    const session = ['--session', `s${count}`];
    return work.run('call', 'write_file', '--args', args, '--attribute', who, ...session);
  }
  const totals = async (...flags) =>
    (await work.run('policy', 'limits', '--json', ...flags))
      .json()
      .map(({ key, total }) => [key, total]);
  const correct = (...flags) => work.run('policy', 'correct', 'daily', '--reason', 'Why', ...flags);
  return { ...work, spend, totals, correct };
}

const timesIn = (text, part) => text.split(part).length - 1;

describe('policy limits', () => {
  it('shows each total, its maximum and when it frees', async () => {
    const work = shop(daily());
    expect(await work.run('policy', 'limits')).toMatchObject({ code: 0, stdout: '' });
    await work.spend(300, 'who=bo');
    await work.spend(120.5);
    expect((await work.run('policy', 'limits')).stdout.replace(/20\d\d-\S+Z/g, 'TIME')).toBe(
      '"daily" for "ada": 120.5 of 500 in 24h, frees from TIME\n' +
        '"daily" for "bo": 300 of 500 in 24h, frees from TIME\n',
    );
    expect(await work.totals('--rule', 'daily', '--key', 'bo')).toEqual([['bo', 300]]);
    expect(await work.totals('--tenant', 'acme')).toEqual([]);
  });

  it('shows a limit with no `per` by its name alone', async () => {
    const work = shop(daily({ per: undefined, within: undefined }));
    await work.spend(300);
    expect((await work.run('policy', 'limits')).stdout).toBe('"daily": 300 of 500 in all\n');
  });

  it('finds a key that is a text, a number or a list', async () => {
    const work = shop(daily(), daily({ per: ['attributes.who', 'tool'] }, { name: 'pairs' }));
    await work.spend(1, 'who=7');
    await work.spend(2, 'who:=7');
    const find = (key, rule = 'daily') => work.totals('--rule', rule, '--key', key);
    expect(await find('7')).toEqual([['7', 3]]);
    expect(await find('"7"')).toEqual([['7', 3]]);
    expect(await find('007')).toEqual([['007', 0]]);
    expect(await find('[7, "write_file"]', 'pairs')).toEqual([[[7, 'write_file'], 3]]);
  });
});

describe('policy correct', () => {
  it('sets a total that later calls meet, and records who did and why', async () => {
    const work = shop(daily());
    await work.spend(450);
    const flags = ['--key', 'ada', '--total', '50', '--by', 'lead', '--json'];
    const { sessionId } = (await work.correct(...flags)).json();
    expect((await work.spend(450)).code).toBe(0);
    expect((await work.spend(1)).code).toBe(3);

    expect((await work.run('show', sessionId)).stdout).toBe(
      'lead corrected the total of "daily" for "ada" from 450 to 50: Why\n',
    );
    expect((await work.run('sessions')).stdout).toContain('Correction of "daily" for "ada"');
    for (const command of ['verify', 'export', 'receipts', 'approvals'])
      expect((await work.run(command, sessionId)).code).toBe(0);
    expect((await work.run('policy', 'replay')).stdout).toMatch(/^0 calls in 4 sessions/);
  });

  it('is kept when nothing has run yet, for its tenant alone', async () => {
    const work = shop(daily());
    await work.correct('--key', 'ada', '--total', '70', '--tenant', 'acme');
    expect([await work.totals('--tenant', 'acme'), await work.totals()]).toEqual([
      [['ada', 70]],
      [],
    ]);
  });

  it.each([
    [['--key', 'ada', '--total', '1,000'], 'no sign or commas'],
    [['--key', 'ada', '--total', ''], 'no sign or commas'],
    [['--total', '1'], 'key'],
    [['--key', '[ada, 7]', '--total', '1'], 'is not JSON'],
    [['--id', 'a'.repeat(64), '--total', '1'], 'no such total'],
  ])('refuses %j, and records nothing', async (flags, message) => {
    const work = shop(daily());
    expect(await work.correct(...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect((await work.run('sessions', '--json')).json()).toEqual([]);
  });
});

it.each(['ask', 'deny'])('says once by how much a call passes a limit to %s', async (decision) => {
  const work = shop(daily({}, { decision, reason: 'Finance says so. '.repeat(15) }));
  const sentence = 'is 500 in 24h: 450 is used and this call adds 100, which is 50 over.';
  await work.spend(450);
  expect(timesIn((await work.spend(100)).stderr, sentence)).toBe(1);
  if (decision === 'ask') {
    await work.run('approve', (await work.run('approvals', '--json')).json()[0].id);
    await work.run('resume', 's2');
  } else expect(timesIn((await work.run('show', 's2')).stdout, sentence)).toBe(1);
  expect(timesIn((await work.run('receipts', 's2')).stdout, sentence)).toBe(1);
  expect((await work.run('receipts', 's1')).stdout).toContain('adds 450, which is within it.');
});

describe('policy replay', () => {
  it('counts over all sessions, shows the limit, and skips one that is damaged', async () => {
    const work = shop();
    for (const amount of [300, 300, 1]) await work.spend(amount);
    work.write('tollgate.yaml', file(daily({}, { decision: 'deny' })));
    const { code, stdout } = await work.run('policy', 'replay');
    expect([code, ...stdout.split('\n').slice(2)]).toEqual([
      0,
      '  now: The limit "daily" for "ada" is 500 in 24h: 300 is used and this call adds 300, which is 100 over.',
      '1 call in 3 sessions would be decided differently.',
      '',
    ]);

    const path = join(work.dataDir, 'journal.db');
    writeFileSync(path, readFileSync(path, 'latin1').replaceAll('3.txt', 'X.txt'), 'latin1');
    const damaged = await work.run('policy', 'replay', '--json');
    expect([damaged.code, damaged.json()]).toMatchObject([
      1,
      { sessions: 2, differences: [{ sessionId: 's2' }], skipped: [{ sessionId: 's3' }] },
    ]);
  });

  it('fails on exports, with no journal, if a decision becomes weaker', async () => {
    const work = shop(daily());
    const journal = { journal: { type: 'postgres', urlEnv: 'NOT_SET', signingKeyEnv: 'NOT_SET' } };
    const raised = { ...JSON.parse(file(daily({ max: 600 }))), ...journal };
    const ci = project({ 'tollgate.yaml': JSON.stringify(raised) });
    for (const name of ['s1', 's2']) {
      await work.spend(300);
      ci.write(`${name}.json`, `\uFEFF${(await work.run('export', name)).stdout}`);
    }
    const { code, stdout, stderr } = await ci.run('policy', 'replay', 's2.json', 's1.json');
    expect([code, stderr]).toEqual([1, '']);
    expect(stdout).toMatch(/WEAKER\n {2}was: .* 100 over.\n {2}now: .* is 600 .* within it.\n/);
    expect(stdout).toContain('1 decision would be weaker.');

    ci.write('cut.json', ci.read('s1.json').slice(0, 99));
    ci.write('name.json', '"s1"');
    ci.write('other.json', '{}');
    mkdirSync(ci.path('folder.d'));
    for (const name of ['cut.json', 'name.json', 'other.json', 'folder.d']) {
      const refused = await ci.run('policy', 'replay', 's1.json', name, '--json');
      expect([refused.code, refused.json().error]).toEqual([
        2,
        { code: 'export_invalid', message: expect.stringContaining(name) },
      ]);
    }
  });
});
