import * as fs from 'node:fs';
import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { crashAtEveryPoint, faultyJournal, scriptedModel } from '@tollgate/testing';
import { describe, expect, test } from 'vitest';
import { project, step, tools } from './agent.ts';

/** The edit's old text survives it, so only a hash can tell whether it was made. */
const CHANGES = [
  ['edit_file', { path: 'a', old_text: 'one', new_text: 'one two' }],
  ['write_file', { path: 'a', content: 'one two' }],
  ['write_file', { path: 'new/b', content: 'one two' }],
];

describe.each(CHANGES)('%s %j', (name, args) => {
  function start(journal, workspace) {
    const model = scriptedModel(({ messages }) => {
      if (messages.length === 1) return step('read_file', { path: 'a' });
      const { tool, isError } = messages.at(-1);
      return tool === name && !isError ? 'Done.' : step(name, args);
    });
    return createRuntime({ model, tools, journal, workspace, defaultDecision: 'allow' });
  }

  async function crashAfterWriting(journal, workspace, text) {
    let hasObserved = false;
    const doomed = faultyJournal(journal, ({ events }) => {
      if (hasObserved && events.includes('call_finished')) return 'crash_before';
      hasObserved ||= events.includes('call_observed');
    });
    await Promise.allSettled([start(doomed, workspace).run({ sessionId: 'test', text: 'Go.' })]);
    expect([doomed.crashed, text()]).toEqual([true, 'one two']);
  }

  test('is made exactly once, with nobody asked, wherever a crash falls', async () => {
    const outcomes = await crashAtEveryPoint(() => {
      const { workspace, textAt } = project({ a: 'one' });
      const written = [];
      async function write(operation, request) {
        await workspace.write(operation, request);
        written.push(textAt(args.path));
      }
      return {
        journal: memoryJournal(),
        start: (journal) => start(journal, { ...workspace, write }),
        request: { sessionId: 'test', text: 'Go.' },
        actions: () => written,
      };
    });
    expect(outcomes.map(({ point }) => point).join()).toMatch(/before write \d+ \(call_finished/);
    for (const outcome of outcomes) {
      expect(outcome).toMatchObject({ status: 'completed', actions: ['one two'] });
    }
  });

  test('counts as seen by the model, once it is found to have been made', async () => {
    const { workspace, textAt } = project({ a: 'one' });
    const journal = memoryJournal();
    await crashAfterWriting(journal, workspace, () => textAt(args.path));
    const model = scriptedModel([step('write_file', { path: args.path, content: 'six' }), 'Done.']);
    const options = { model, tools, workspace, defaultDecision: 'allow' };
    await createRuntime({ ...options, journal: faultyJournal(journal) }).resume('test');
    expect(textAt(args.path)).toBe('six');
  });

  test('is unknown, and is not repeated, if someone has changed the file since', async () => {
    const { workspace, at, textAt } = project({ a: 'one' });
    const journal = memoryJournal();
    await crashAfterWriting(journal, workspace, () => textAt(args.path));

    fs.writeFileSync(at(args.path), 'one, by the user');
    const { waiting } = await start(faultyJournal(journal), workspace).resume('test');
    expect(waiting).toMatchObject([{ kind: 'unknown_outcome', tool: name }]);
    expect(textAt(args.path)).toBe('one, by the user');
  });
});
