import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { call, project, serve } from './project.ts';

const FILESYSTEM = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-filesystem/dist/index.js',
);

const settingsWith = (command) =>
  JSON.stringify({ mcpServers: { files: { command, args: [FILESYSTEM, '.'], optional: true } } });

it('keeps an approval while its MCP server is down, or not configured', async () => {
  const work = project({ 'tollgate.yaml': settingsWith(process.execPath) });
  const write = call('files__write_file', { path: work.path('b.txt'), content: 'hi' });
  const model = await serve([write, 'Done.']);
  const { json } = await work.run('run', 'Go', '--session', 's', '--json', ...model.flags);
  await work.run('approve', json().waiting[0].id);

  for (const settings of [settingsWith('./missing'), 'tools: [read_file]']) {
    work.write('tollgate.yaml', settings);
    expect(await work.run('resume', 's')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/needs the tool "files__write_file".*cancel the session/),
    });
  }
  work.write('tollgate.yaml', settingsWith(process.execPath));
  expect((await work.run('resume', 's')).code).toBe(0);
  expect(work.read('b.txt')).toBe('hi');
});
