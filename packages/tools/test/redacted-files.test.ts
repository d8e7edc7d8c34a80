import { createRuntime } from '@tollgate/runtime';
import { expect, onTestFinished, test } from 'vitest';
import { play, project, step, tools } from './agent.ts';

const FILES = {
  'db.js': "// shop\nconnect('postgres://shop:shop-made-up@db/orders'); // orders, act, act\n",
  'log.js': "const mark = '[redacted]';\n",
};

const edit = (path, from, to, more?) =>
  step('edit_file', { path, old_text: from, new_text: to, ...more });

/** Makes a call once the model has been shown a mark in the place of a password. */
async function afterReading(call) {
  const { workspace, textAt } = project(FILES);
  const script = [step('read_file', { path: 'db.js' }), call, 'Done.'];
  const { receipts, replies } = await play(script, { workspace });
  expect(replies[0].text).toContain('shop:[redacted]@db');
  const files = Object.fromEntries(Object.keys(FILES).map((path) => [path, textAt(path)]));
  return { code: receipts[1].outcome.code, told: replies[1].text, files };
}

test.each([
  ['a rewrite', step('write_file', { path: 'db.js', content: 'new' }), 'file_not_read'],
  ['an edit of its line', edit('db.js', ':[redacted]@db', ':[redacted]@db2'), 'text_in_secret'],
  ['a renaming', edit('db.js', 'shop', 'store', { replace_all: true }), 'text_in_secret'],
  [
    'a copy of the mark',
    edit('log.js', 'const', "use('[redacted]'); const"),
    'schema_validation_failed',
  ],
  [
    'a second mark',
    edit('log.js', '[redacted]', '[redacted][redacted]'),
    'schema_validation_failed',
  ],
])('a secret outlasts %s, and the model is told what to do', async (_, call, code) => {
  const told = expect.stringMatching(/edit only around|secret, use edit_file/i);
  expect(await afterReading(call)).toEqual({ code, told, files: FILES });
});

test.each([
  ['beside a secret', 'db.js', 'orders', 'sales'],
  ['of a text that the mark holds too', 'db.js', 'act', 'run'],
  ['of a mark that the file really has', 'log.js', "mark = '[redacted]'", "MARK = '[redacted]'"],
])('an edit %s is made', async (_, path, from, to) => {
  const { files } = await afterReading(edit(path, from, to, { replace_all: true }));
  expect(files).toEqual({ ...FILES, [path]: FILES[path].replaceAll(from, to) });
});

test('direct calls that read a file and write it back lose no secret', async () => {
  const { workspace, textAt } = project(FILES);
  const runtime = createRuntime({ tools, workspace, defaultDecision: 'allow' });
  onTestFinished(() => runtime.close());
  const path = 'db.js';
  const { output } = await runtime.call({ tool: 'read_file', args: { path } });
  const args = { path, content: `${output}// end\n` };
  expect(await runtime.call({ tool: 'write_file', args })).toMatchObject({ status: 'rejected' });
  expect(textAt(path)).toBe(FILES[path]);
});
