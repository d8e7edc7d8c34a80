import { expect, it } from 'vitest';
import { call, lastResult, project, serve } from '../project.ts';

it('keeps commands from denied paths, the data folder and the configuration', async () => {
  const settings = 'denied: [secrets/]\n';
  const work = project({
    'tollgate.yaml': settings,
    '.env': 'hush',
    'secrets/a': 'hush',
    open: 'plain',
  });
  const command =
    'cat open .env secrets/a; ls data; echo "sandbox: none" > tollgate.yaml; touch made';
  const model = await serve([call('run_command', { command }), 'Done.']);
  const flags = ['--session', 's', '--data-dir', 'data', '--allow', 'run_command', ...model.flags];
  expect((await work.run('run', 'Go', ...flags)).code).toBe(0);
  expect(lastResult(model)).toContain('plain');
  expect(lastResult(model)).not.toMatch(/hush|journal/);
  expect([work.read('tollgate.yaml'), work.has('made')]).toEqual([settings, true]);
  expect((await work.run('receipts', 's', '--data-dir', 'data')).stdout).toMatch(
    /sandbox +bubblewrap/,
  );
});
