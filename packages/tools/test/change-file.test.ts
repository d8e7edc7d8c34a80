import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { play, project, step } from './agent.ts';

async function edit(content, oldText, newText, more) {
  const { call, at } = project({ a: content });
  const reply = await call('edit_file', {
    path: 'a',
    old_text: oldText,
    new_text: newText,
    ...more,
  });
  const bytes = fs.readFileSync(at('a'));
  return { ...reply, bytes, after: bytes.toString() };
}

describe('edit_file', () => {
  test.each([
    ['LF', 'a\nb\nc\nd\n', 'a\nB\n+\nC\nd\n'],
    ['CRLF', 'a\r\nb\r\nc\r\nd\r\n', 'a\r\nB\r\n+\r\nC\r\nd\r\n'],
    ['a BOM', '\uFEFFb\nc\n', '\uFEFFB\n+\nC\n'],
    ['a BOM, CRLF and no last line end', '\uFEFFb\r\nc', '\uFEFFB\r\n+\r\nC'],
    ['mixed line endings', 'a\nb\r\nc\r\nd\ne\r', 'a\nB\r\n+\r\nC\r\nd\ne\r'],
    ['trailing spaces and a tab', '\ta \nb\nc  \n\n', '\ta \nB\n+\nC  \n\n'],
  ])('with %s it matches, and keeps every other byte', async (_form, before, after) => {
    expect(await edit(before, 'b\nc', 'B\n+\nC')).toMatchObject({ after, isError: false });
    expect((await edit(before, 'b\r\nc', 'B\r\n+\r\nC')).after).toBe(after);
  });

  test('a match that starts or ends at a line end does not split a CRLF', async () => {
    expect((await edit('a\r\nb\r\nc\r\n', '\nb', '')).after).toBe('a\r\nc\r\n');
    expect((await edit('a\r\nb\r\nc\r\n', 'b\n', '')).after).toBe('a\r\nc\r\n');
  });

  test.each([
    ['x y x y x', 'x', 'text_not_unique', 'occurs 3 times'],
    ['x\r\ny x\ny', 'x\ny', 'text_not_unique', 'occurs 2 times'],
    ['xxx', 'xx', 'text_not_unique', 'occurs 2 times'],
    ['x y', 'X', 'text_not_found', 'occurs 0 times'],
    ['x\ry\r', 'x\ny', 'text_not_found', 'end in CR alone'],
    ['x \ny', 'x\ny', 'text_not_found', 'white space'],
    ['new', 'new', 'text_unchanged', 'equals old_text'],
    ['x\0', 'x', 'not_text', 'binary'],
  ])('in %j, %j is refused as %s', async (after, oldText, code, words) => {
    const text = expect.stringContaining(words);
    expect(await edit(after, oldText, 'new')).toMatchObject({ code, text, after });
  });

  test('replace_all gives the count, and neither text is a pattern', async () => {
    expect(await edit('.*é .*\r\nab', '.*', '$&$1', { replace_all: true })).toMatchObject({
      after: '$&$1é $&$1\r\nab',
      text: 'Replaced 2 occurrences in a.',
    });
  });

  test('bytes that are not UTF-8 survive, and are never mixed with UTF-8', async () => {
    const latin = (text) => Buffer.from(text, 'latin1');
    expect((await edit(latin('café = 1'), '1', '2')).bytes).toEqual(latin('café = 2'));
    const refused = { code: 'not_utf8', bytes: latin('café = 1') };
    expect(await edit(latin('café = 1'), '1', 'ü')).toMatchObject(refused);
  });

  test('a file past the limit is left whole', async () => {
    const { code, bytes } = await edit(`a${'x'.repeat(8 * 1024 * 1024)}`, 'a', 'b');
    expect([code, bytes.length, bytes[0]]).toEqual(['file_too_large', 8 * 1024 * 1024 + 1, 97]);
  });
});

describe('write_file', () => {
  test('it creates folders, and writes exactly what it is given', async () => {
    const { call, textAt } = project();
    const { text } = await call('write_file', { path: 'a/b/c', content: 'é\r\n' });
    expect([text, textAt('a/b/c')]).toEqual(['Wrote 4 bytes to a/b/c.', 'é\r\n']);
  });

  test('a folder’s name does not become a file', async () => {
    const { call, root } = project();
    expect((await call('write_file', { path: 'notes/', content: '' })).isError).toBe(true);
    expect(fs.readdirSync(root)).toEqual([]);
  });
});

test('both keep a file’s mode and a link to it, and leave no draft', async () => {
  const { workspace, call, at, root, textAt } = project({ script: 'one' });
  fs.chmodSync(at('script'), 0o750);
  fs.symlinkSync('script', at('link'));
  const steps = [
    step('read_file', { path: 'script' }),
    step('write_file', { path: 'link', content: 'two' }),
  ];
  await play([...steps, 'Done.'], { workspace });
  await call('edit_file', { path: 'link', old_text: 'two', new_text: 'three' });
  expect([textAt('script'), fs.statSync(at('script')).mode & 0o777]).toEqual(['three', 0o750]);
  expect([fs.readlinkSync(at('link')), fs.readdirSync(root)]).toEqual([
    'script',
    ['link', 'script'],
  ]);
});
