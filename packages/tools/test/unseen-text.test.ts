import { readFileSync, writeFileSync } from 'node:fs';
import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { play, project, step, tools } from './agent.ts';

const path = 'notes.txt';
const read = (more) => step('read_file', { path, ...more });
const write = (content = 'new') => step('write_file', { path, content });
const edit = (from, to) => step('edit_file', { path, old_text: from, new_text: to });
const together = (...steps) => ({ calls: steps.flatMap(({ calls }) => calls) });
const rows = (count) => Array.from({ length: count }, (_, index) => `row ${index}\n`).join('');
const lastCode = (receipts) => receipts.at(-1).outcome.code;

function runtimeOf(script, options) {
  const model = scriptedModel(script);
  const runtime = createRuntime({ model, tools, defaultDecision: 'allow', ...options });
  onTestFinished(() => runtime.close());
  return runtime;
}

test.each([
  ['was never read', 'mine', []],
  ['was read only to row 2,000 of 3,000', rows(3000), [read()]],
  ['was read but for one row', rows(30), [read({ limit: 10 }), read({ offset: 12 })]],
  ['was read from its second row', rows(30), [read({ offset: 2 })]],
  ['has a line that was cut', `${'x'.repeat(60_000)}\nend\n`, [read(), read({ offset: 2 })]],
  ['has bytes that were not shown', Buffer.from('caf\xe9', 'latin1'), [read()]],
  ['was only edited', 'one two', [edit('one', 'six'), edit('six', 'one')]],
  ['was only searched', 'mine', [step('search_files', { pattern: 'mine' })]],
])('a file that %s is not replaced, and the model is told what to do', async (_, old, steps) => {
  const { workspace, at } = project({ [path]: old });
  const { replies, receipts } = await play([...steps, write(), 'Done.'], { workspace });
  expect(readFileSync(at(path)).equals(Buffer.from(old))).toBe(true);
  expect(receipts.at(-1).outcome).toMatchObject({ code: 'file_not_read', proven: true });
  expect(replies.at(-1).text).toMatch(/read_file.*edit_file/);
});

test.each([
  ['is new', undefined, []],
  ['is empty', '', []],
  ['already holds the content', 'new', []],
  ['was read', 'mine', [read()]],
  ['was read, with its BOM and CRLF', '\uFEFFa\r\nb\r\n', [read()]],
  ['was read in pages', rows(3000), [read({ offset: 2001 }), read()]],
  ['was written by the model', undefined, [write('first')]],
  ['was read and then edited', 'one two', [read(), edit('one', '1'), edit('two', '2')]],
])('a file that %s is replaced, with nobody asked', async (_, old, steps) => {
  const { workspace, textAt } = project(old === undefined ? {} : { [path]: old });
  await play([...steps, write(), 'Done.'], { workspace });
  expect(textAt(path)).toBe('new');
});

test('a read in the same step does not count, and a write in the same step does', async () => {
  const { workspace, textAt } = project({ [path]: 'mine' });
  const script = [together(read(), write('blind')), together(write('a'), edit('a', 'b'), write())];
  const { receipts } = await play([...script, 'Done.'], { workspace });
  expect(receipts.map(({ outcome }) => outcome.code).filter(Boolean)).toEqual(['file_not_read']);
  expect(textAt(path)).toBe('new');
});

test('pages of two versions do not make a whole', async () => {
  const { workspace, at, textAt } = project({ [path]: 'a\nb\n' });
  const saveThenRead = () => (writeFileSync(at(path), 'mine\nb\n'), read({ offset: 2 }));
  await play([read({ limit: 1 }), saveThenRead, write(), 'Done.'], { workspace });
  expect(textAt(path)).toBe('mine\nb\n');
});

test("a person's save since the read is kept, until the model has read that too", async () => {
  const { workspace, at, textAt } = project({ [path]: 'old' });
  const saveThenWrite = () => (writeFileSync(at(path), 'mine'), write('lost'));
  const script = [read(), saveThenWrite, read(), write('mine, and more'), 'Done.'];
  const { receipts, replies } = await play(script, { workspace });
  expect(receipts[1].outcome.code).toBe('file_changed');
  expect(replies[2].text).toBe('mine');
  expect(textAt(path)).toBe('mine, and more');
});

/** A workspace in which `save` runs after a tool's last look at a file, just before its write. */
const racing = (workspace, save) => ({
  ...workspace,
  write: (operation, request) => (save(), workspace.write(operation, request)),
});

test.each([
  ['a write', { [path]: 'old' }, [read(), write()], 'old, mine'],
  ['a new file', {}, [write()], 'old, mine'],
  ['an edit', { [path]: 'old' }, [edit('old', 'new')], 'new, mine'],
])('a save at the last moment before %s is kept', async (_, files, steps, expected) => {
  const { workspace, at, textAt } = project(files);
  const save = () => writeFileSync(at(path), 'old, mine');
  await play([...steps, 'Done.'], { workspace: racing(workspace, save) });
  expect(textAt(path)).toBe(expected);
});

test('an edit gives up on a file that never stops changing', async () => {
  const { workspace, at } = project({ [path]: 'old' });
  const save = () => writeFileSync(at(path), '.', { flag: 'a' });
  const { receipts } = await play([edit('old', 'new'), 'Done.'], {
    workspace: racing(workspace, save),
  });
  expect(lastCode(receipts)).toBe('file_changed');
});

test('what was read counts after a restart, but not in another session', async () => {
  const { workspace, textAt } = project({ [path]: 'mine' });
  const options = { workspace, journal: memoryJournal() };
  await runtimeOf([read(), 'Read.'], options).run({ sessionId: 'a', text: 'Read.' });
  await runtimeOf([write(), 'Done.'], options).run({ sessionId: 'b', text: 'Write.' });
  expect(textAt(path)).toBe('mine');
  await runtimeOf([write(), 'Done.'], options).run({ sessionId: 'a', text: 'Write.' });
  expect(textAt(path)).toBe('new');
});

test('a read that a retry has taken out of the conversation does not count', async () => {
  const { workspace, textAt } = project({ [path]: 'mine' });
  const runtime = runtimeOf([read(), 'Read.', write(), 'Done.'], { workspace });
  const { turnId } = await runtime.run({ sessionId: 'a', text: 'Go.' });
  await runtime.run({ sessionId: 'a', text: 'Again.', lineage: { retriedFromTurnId: turnId } });
  expect(textAt(path)).toBe('mine');
});

test('nor does one that was summarised', async () => {
  const { workspace, textAt } = project({ [path]: rows(1500), 'other.txt': rows(1500) });
  const steps = [read(), ...[1, 2, 3].map(() => step('read_file', { path: 'other.txt' })), write()];
  const script = (request) => (request.tools.length === 0 ? 'Read.' : (steps.shift() ?? 'Done.'));
  const { result, receipts } = await play(script, {
    workspace,
    limits: { contextWindowTokens: 12_000 },
  });
  expect(result.events.map(({ type }) => type)).toContain('context_compacted');
  expect(lastCode(receipts)).toBe('file_not_read');
  expect(textAt(path)).toBe(rows(1500));
});

test('an agent and its subagent each answer for their own reading', async () => {
  const { workspace, textAt } = project({ [path]: 'mine' });
  const delegate = step('delegate', { agent: 'helper', task: 'Go.' });
  const model = scriptedModel([write('blind'), read(), edit('mine', 'mine too'), 'Edited.']);
  const { receipts } = await play([read(), delegate, write(), 'Done.'], {
    workspace,
    agents: { helper: { model } },
  });
  expect(lastCode(receipts)).toBe('file_changed');
  expect(textAt(path)).toBe('mine too');
});

test('an agent that may not read replaces its own file, and no other', async () => {
  const { workspace, at, textAt } = project({ 'other.txt': 'mine' });
  const other = step('write_file', { path: 'other.txt', content: 'new' });
  const saveThenWrite = () => (writeFileSync(at(path), `${textAt(path)}, mine`), write());
  await play([other, write('a'), write('b'), saveThenWrite, 'Done.'], {
    workspace,
    capabilities: { readPaths: [] },
  });
  expect([textAt('other.txt'), textAt(path)]).toEqual(['mine', 'b, mine']);
});

test.each([
  ['that they are shown', 'mine', undefined],
  ['that is too long to show', rows(150_000), 'file_not_read'],
  ['whose diff is cut', 'a line\n'.repeat(50_000), 'file_not_read'],
  ['that is not text', Buffer.of(0xff, 0), 'file_not_read'],
])("an approver's word on a file %s", async (_, old, code) => {
  const { workspace, at } = project({ [path]: old });
  const runtime = runtimeOf([write(), 'Done.'], { workspace, defaultDecision: 'ask' });
  const { waiting } = await runtime.run({ sessionId: 'a', text: 'Go.' });
  await runtime.approve(waiting[0].id, { by: 'lead' });
  await runtime.resume('a');
  expect(lastCode(await runtime.receipts('a'))).toBe(code);
  expect(readFileSync(at(path)).equals(Buffer.from(code ? old : 'new'))).toBe(true);
});

const move = fc.record({
  kind: fc.constantFrom('read', 'read', 'page', 'write', 'write', 'edit'),
  line: fc.integer({ min: 1, max: 4 }),
  // When a person saves, if they do: before the call, while it waits, or just before it writes.
  save: fc.constantFrom('never', 'never', 'never', 'before', 'waiting', 'last moment'),
  isAsked: fc.boolean(),
  restarts: fc.boolean(),
});

test("however a model's calls and a person's saves interleave, no unseen text is lost", async () => {
  const counts = { replaced: 0, refused: 0 };
  const property = fc.asyncProperty(fc.array(move, { minLength: 4 }), async (moves) => {
    // Each line is unique, so it has been seen if it was ever in front of the model or an approver.
    let serial = 0;
    const saved = ['person-start.'];
    const { workspace: real, at, textAt } = project({ [path]: 'person-start.\n' });
    const save = () => {
      saved.push(`person-${serial++}.`);
      writeFileSync(at(path), `${textAt(path)}${saved.at(-1)}\n`);
    };
    let seen = '';
    let atLastMoment;
    const workspace = racing(real, () => atLastMoment?.shift()?.());
    const journal = memoryJournal();
    let runtime;
    let next;
    let isAsking;
    const script = ({ messages }) => {
      if (messages.at(-1).role !== 'tool') return next;
      seen += messages.at(-1).text;
      return 'Done.';
    };
    const decide = ({ effect }) => (effect === 'write' && isAsking ? 'ask' : 'allow');

    for (const { kind, line, save: moment, isAsked, restarts } of moves) {
      if (!runtime || restarts)
        runtime = runtimeOf(script, { workspace, journal, policy: { version: '1', decide } });
      const own = `model-${serial++}.\n`;
      next = {
        read: read(),
        page: read({ offset: line, limit: 2 }),
        write: write(own),
        edit: edit(textAt(path).split('\n')[0], `${own}${textAt(path).split('\n')[0]}`),
      }[kind];
      isAsking = isAsked;
      atLastMoment = moment === 'last moment' ? [save] : [];
      if (moment === 'before') save();
      const { waiting } = await runtime.run({ sessionId: 'a', text: 'Go.' });
      if (waiting.length > 0) {
        // An approver of an edit is shown only the two texts.
        if (kind === 'write') seen += textAt(path);
        if (moment === 'waiting') save();
        await runtime.approve(waiting[0].id, { by: 'lead' });
        // One who is asked again looks at nothing new, and says no.
        for (const { id } of (await runtime.resume('a')).waiting) {
          await runtime.deny(id, { by: 'lead' });
          await runtime.resume('a');
        }
      }
      if (kind === 'write') counts[textAt(path) === own ? 'replaced' : 'refused']++;
      expect(saved.filter((text) => !(textAt(path) + seen).includes(text))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
  expect(Math.min(counts.replaced, counts.refused)).toBeGreaterThan(20);
});
