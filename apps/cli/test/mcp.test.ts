import { createRequire } from 'node:module';
import { describe, expect, it } from 'vitest';
import { picture } from './picture.ts';
import { call, lastResult, project, serve } from './project.ts';

const require = createRequire(import.meta.url);
const FILESYSTEM = require.resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
const EVERYTHING = require.resolve('@modelcontextprotocol/server-everything/dist/index.js');

const serverOf = (...args) => ({ command: process.execPath, args });

const configured = (settings) =>
  project({ 'tollgate.yaml': JSON.stringify(settings, undefined, 2) });

describe('mcpServers', () => {
  it('runs the real filesystem and everything servers, and the process ends', async () => {
    const work = configured({
      mcpServers: {
        files: serverOf(FILESYSTEM, '.'),
        all: {
          ...serverOf(EVERYTHING),
          includeTools: ['get-sum', 'ecko'],
        },
      },
      tools: ['files', 'all'],
    });
    work.write('a.txt', 'from the file');
    work.write('a.png', await picture().png().toBuffer());
    const model = await serve([
      call('files__read_text_file', { path: work.path('a.txt') }),
      call('all__get-sum', { a: 2, b: 40 }),
      call('files__read_media_file', { path: work.path('a.png') }),
      'Done.',
    ]);
    const allowing = ['--allow', 'files__read_*', '--allow', 'all__*'];
    const { code, stdout, stderr } = await work.start(['run', 'Go', ...allowing, ...model.flags])
      .ended;
    expect({ code, stdout }).toEqual({ code: 0, stdout: 'Done.\n' });
    expect(stderr).toContain('The tool "ecko" of the MCP server "all" is left out');
    const { messages, tools } = model.requests.at(-1);
    const [file, sum] = messages.filter(({ role }) => role === 'tool');
    expect([file.text, sum.text]).toEqual([
      expect.stringContaining('from the file'),
      expect.stringContaining('42'),
    ]);
    expect(messages.at(-1).media).toMatchObject([{ mimeType: 'image/png' }]);
    expect(tools.map(({ name }) => name)).not.toContain('read_file');
  });

  it('exits as waiting when an outcome is unknown, whatever the model says', async () => {
    const all = { ...serverOf(EVERYTHING), overrides: { '*': { timeoutMs: 50 } } };
    const work = configured({ mcpServers: { all } });
    const slow = call('all__trigger-long-running-operation', { duration: 60, steps: 1 });
    const model = await serve([slow, 'Paid.']);
    const { code, stderr } = await work.run('run', 'Go', '--allow', 'all__*', ...model.flags);
    expect([code, stderr]).toEqual([3, expect.stringContaining('tollgate settle')]);
  });

  it('asks before an MCP tool, and carries the approval over to a new server process', async () => {
    const work = configured({ mcpServers: { files: serverOf(FILESYSTEM, '.') } });
    const write = call('files__write_file', { path: work.path('b.txt'), content: 'hi' });
    const model = await serve([write, 'Done.']);
    const { json } = await work.run('run', 'Go', '--session', 's', '--json', ...model.flags);
    expect(work.has('b.txt')).toBe(false);
    await work.run('approve', json().waiting[0].id);
    expect((await work.runIn(work.root, 'resume', 's')).code).toBe(0);
    expect([work.read('b.txt'), lastResult(model)]).toEqual([
      'hi',
      expect.stringMatching(/wrote/i),
    ]);
  });

  it.each([
    [{ command: './missing' }, /MCP server "one" did not start/],
    [{ comand: 'x' }, /^tollgate.yaml:4: mcpServers.one.comand: there is no such key/],
    [
      { command: 'x', env: { TOKEN: '${UNSET}' } },
      /^tollgate.yaml:6: .*set the environment variable UNSET/,
    ],
  ])('says what is wrong with %j', async (one, message) => {
    const model = await serve([]);
    const { code, stderr } = await configured({ mcpServers: { one } }).run(
      'run',
      'Go',
      ...model.flags,
    );
    expect(stderr).toMatch(message);
    expect(code).toBe(2);
  });
});
