import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { call, lastResult, PROGRAM, project, serve } from './project.ts';

/** One sentence, at most followed by the command that tries again. */
function expectRefusal({ code, stdout, stderr }, exitCode, sentence) {
  const [first, ...rest] = stderr.trimEnd().split('\n');
  expect(first).toMatch(sentence);
  expect(rest.filter((line) => !line.startsWith('Then: tollgate resume'))).toEqual([]);
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: '' });
}

describe('bad input', () => {
  it('no model', async () => {
    const work = project();
    expectRefusal(await work.run('run', 'Go'), 2, /^No model is set: pass --model/);
    expectRefusal(await work.run('run', 'Go', '--model', 'qwen3'), 2, /"qwen3" has no server/);
    expect((await work.run('run', 'Go', '--json')).json().error.code).toBe('model_not_configured');
    expect(existsSync(work.dataDir)).toBe(false);
  });

  it('a base URL that is none', async () => {
    const ended = await project().run('run', 'Go', '--model', 'm', '--base-url', 'not a url');
    expectRefusal(ended, 2, /^--base-url: must be an http or https URL/);
  });

  it('a refused connection', async () => {
    const model = await serve([]);
    await model.close();
    expectRefusal(await project().run('run', 'Go', ...model.flags), 1, /refused.*(start|check)/i);
  });

  it('a wrong key, which is never printed, and after which the turn resumes', async () => {
    const work = project();
    const model = await serve(['Done.'], { apiKey: 'right' });
    work.env.TOLLGATE_API_KEY = 'sk-wrong';
    const ended = await work.run('run', 'Go', '--session', 's', ...model.flags);
    expectRefusal(ended, 1, /set a valid one in TOLLGATE_API_KEY\.$/);
    expect(ended.stderr + (await work.run('export', 's')).stdout).not.toContain('sk-wrong');
    work.env.TOLLGATE_API_KEY = 'right';
    expect(await work.run('resume', 's')).toMatchObject({ code: 0, stdout: 'Done.\n' });
  });

  it.each([
    [
      'a misspelt key',
      'limits:\n  maxSteps: 5\n  maxTokns: 9',
      /^tollgate.yaml:3: .*did you mean "maxTokens"/,
    ],
    [
      'a rule for no known tool',
      'policy:\n  - decision: deny\n    tool: rm',
      /^tollgate.yaml:3: .*"rm" names no known tool/,
    ],
    [
      'a condition that does not parse',
      'policy:\n  - decision: deny\n    when: args.a >',
      /^tollgate.yaml:3: .*not a valid condition/,
    ],
  ])('%s, with its line', async (_name, settings, sentence) => {
    const model = await serve([]);
    const work = project({ 'tollgate.yaml': settings });
    expectRefusal(await work.run('run', 'Go', ...model.flags), 2, sentence);
    expectRefusal(await work.run('policy', 'check'), 2, sentence);
    model.assertDone();
  });

  it.each([
    [['--allow', 'write_flie'], /^--allow: "write_flie" names no known tool/],
    [['--workspace', 'nowhere'], /is not a folder that can be opened; create it/],
    [['--config', 'nowhere.yaml'], /^nowhere.yaml cannot be read/],
    [['--data-dir', 'file'], /file/],
    [['--session', 'a\nb'], /session/i],
  ])('%j', async (flags, sentence) => {
    const model = await serve([]);
    expectRefusal(
      await project({ file: '' }).run('run', 'Go', ...model.flags, ...flags),
      2,
      sentence,
    );
  });

  it('a path outside the workspace is refused, and the model is told', async () => {
    const work = project({ '../private.txt': 'hush' });
    const model = await serve([call('read_file', { path: '../private.txt' }), 'I cannot.']);
    const { code, stderr } = await work.run('run', 'Go', ...model.flags);
    expect(code).toBe(0);
    expect(stderr).toMatch(/^✗ read_file \.\.\/private\.txt .*outside the workspace/);
    expect(lastResult(model)).toMatch(/outside the workspace/);
  });

  it('a full disk stops the run before the action, and loses nothing', async () => {
    const work = project({ 'tollgate.yaml': 'limits: { contextWindowTokens: 1000000 }' });
    const large = call('write_file', { path: 'out.txt', content: 'x'.repeat(400_000) });
    const model = await serve(({ messages }) => (messages.length === 1 ? large : 'Done.'));
    // A limit on file size fails writes as a full disk does, and needs no rights.
    const limited = ['bash', '-c', 'ulimit -f 600; exec "$@"', 'bash', ...PROGRAM];
    const argv = ['run', 'Go', '--session', 's', '--allow', 'write_file', ...model.flags];
    expectRefusal(await work.start(argv, limited).ended, 1, /space/);
    expect(work.has('out.txt')).toBe(false);
    expect(await work.run('resume', 's')).toMatchObject({ code: 0, stdout: 'Done.\n' });
    expect((await work.run('verify', 's')).code).toBe(0);
  });

  it.each([
    ['depth', `{"path":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, /deep|nest/],
    ['size', JSON.stringify({ path: 'a', content: 'x'.repeat(5_000_000) }), /bytes|large/],
    ['a __proto__ key', '{"path":"a","content":"","__proto__":{"polluted":1}}', /__proto__/],
    ['a cut', '{"path":"a","cont', /JSON/],
  ])(
    'arguments at fault by %s are refused, and the session goes on',
    async (_name, args, reason) => {
      const work = project();
      const model = await serve([call('write_file', args), 'Sorry.']);
      const ended = await work.run(
        'run',
        'Go',
        '--session',
        's',
        '--allow',
        'write_file',
        ...model.flags,
      );
      expect(ended).toMatchObject({ code: 0, stdout: 'Sorry.\n' });
      expect(ended.stderr).toMatch(reason);
      expect(ended.stderr.length).toBeLessThan(1000);
      expect((await work.run('show', 's')).code).toBe(0);
      expect([work.has('a'), {}.polluted]).toEqual([false, undefined]);
    },
  );

  it.each(['resume', 'show', 'receipts', 'verify', 'export', 'approvals', 'cancel'])(
    '%s of a session that does not exist',
    async (command) => expectRefusal(await project().run(command, 'nope'), 2, /no session/i),
  );
});
