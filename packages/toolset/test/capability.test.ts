import { Effect } from '@tollgate/types';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineCapability } from '../src/index.ts';
import { narrow } from '../src/internal.ts';
import { harness, thrownBy, tool } from './harness.ts';

const TOOLS = Effect.options.map((effect) =>
  tool({ name: effect, effect, footprint: (args) => args }),
);

const decide = async (capability, name, footprint) => {
  const { kind, reason } = await harness(TOOLS, { capability }).admit(footprint, name);
  return reason ?? kind;
};

test.each([
  [{ tools: [] }, 'read', {}, 'tool_not_allowed'],
  [{ effects: [] }, 'read', {}, 'capability_denied'],
  [{ writePaths: [] }, 'write', {}, 'capability_denied'],
  [{ commands: [] }, 'execute', {}, 'capability_denied'],
  [{ hosts: [] }, 'network', {}, 'capability_denied'],
  [{ delegable: false }, 'delegate', {}, 'capability_denied'],
  [{ expiresAt: 1000 }, 'read', {}, 'capability_denied'],
  [{ expiresAt: 1001 }, 'read', {}, 'start'],
  [{ readPaths: [] }, 'read', { reads: ['file:a'] }, 'capability_denied'],
  [{ readPaths: ['./src/'] }, 'read', { reads: ['file:docs/../src/a'] }, 'start'],
  [{ readPaths: ['src'] }, 'read', { reads: ['file:src2'] }, 'capability_denied'],
  [{ readPaths: ['src'] }, 'read', { reads: ['file:src/../key'] }, 'capability_denied'],
  [{ readPaths: ['link'] }, 'read', { reads: ['file:link/a'] }, 'capability_denied'],
  [{ writePaths: ['src'] }, 'write', { writes: ['file:.'] }, 'capability_denied'],
  [{ commands: ['git'] }, 'execute', { reads: ['command:git'] }, 'start'],
  [{ commands: ['git'] }, 'execute', { reads: ['command:make'] }, 'capability_denied'],
  [{ hosts: ['*.Example.test'] }, 'network', { reads: ['host:A.example.test.'] }, 'start'],
  [{ hosts: ['*.example.test'] }, 'network', { reads: ['host:example.test'] }, 'capability_denied'],
  [
    { hosts: ['*.example.test'] },
    'network',
    { reads: ['host:notexample.test'] },
    'capability_denied',
  ],
])('%j meets a %s call of %j with %s', async (capability, name, footprint, expected) => {
  expect(await decide(capability, name, footprint)).toBe(expected);
});

test.each([
  { readPaths: ['/srv'] },
  { readPaths: ['src/../..'] },
  { writePaths: ['src/**'] },
  { writePaths: [''] },
  { hosts: ['https://example.test'] },
  { hosts: ['example.test:443'] },
  { effects: ['delete'] },
  { maxCalls: -1 },
  { paths: ['src'] },
])('%j is refused with its place', (option) => {
  const { code, path } = thrownBy(() => defineCapability(option));
  expect([code, ...path.slice(0, 2)]).toEqual([
    'capability_invalid',
    'capabilities',
    ...Object.keys(option),
  ]);
});

test('narrowing cannot climb out of a folder', () => {
  const parent = defineCapability({ writePaths: ['src'] });
  expect(narrow(parent, { writePaths: ['src/../key', 'src/a'] }).writePaths).toEqual(['src/a']);
});

test('a narrowed capability allows a call exactly when its parent and the narrowing both do', async () => {
  const paths = ['.', 'a', 'ab', 'a/b', 'a/b/c', 'b'];
  const hosts = ['a.test', 'b.a.test', 'ba.test', 'c.b.a.test'];
  const commands = ['git', 'make'];
  const capability = fc
    .record(
      {
        tools: fc.subarray(['*', ...Effect.options], { minLength: 5 }),
        effects: fc.subarray(Effect.options, { minLength: 5 }),
        readPaths: fc.subarray(paths),
        writePaths: fc.subarray(paths),
        commands: fc.subarray(['*', ...commands]),
        hosts: fc.subarray(['*', '*.a.test', '*.b.a.test', ...hosts]),
        maxCalls: fc.nat(5),
        expiresAt: fc.constantFrom(1000, 2000, 3000),
        delegable: fc.boolean(),
      },
      { requiredKeys: [] },
    )
    .map((option) => defineCapability(option));
  const one = (scheme, names) => fc.constantFrom(...names).map((name) => [`${scheme}:${name}`]);
  const call = fc.oneof(
    fc.tuple(fc.constant('read'), fc.record({ reads: one('file', paths) })),
    fc.tuple(fc.constant('write'), fc.record({ writes: one('file', paths) })),
    fc.tuple(fc.constant('execute'), fc.record({ reads: one('command', commands) })),
    fc.tuple(fc.constant('network'), fc.record({ reads: one('host', hosts) })),
    fc.tuple(fc.constantFrom('external', 'interact', 'delegate'), fc.constant({})),
  );
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(capability, capability, call, async (parent, child, [name, footprint]) => {
      const allows = async (held) => (await decide(held, name, footprint)) === 'start';
      const narrowed = narrow(parent, child);
      const [byParent, byChild] = [await allows(parent), await allows(child)];
      seen.add(`${byParent} ${byChild}`);
      expect(await allows(narrowed)).toBe(byParent && byChild);
      expect(narrowed.maxCalls).toBe(Math.min(parent.maxCalls, child.maxCalls));
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(seen.size).toBe(4);
});

test.each([
  ['tools', ['*', '!refund']],
  ['commands', ['*', '!rm']],
  ['readPaths', ['.', '!secrets']],
  ['writePaths', ['.', '!secrets']],
])('an exception in %s would take nothing away, and is refused', (scope, entries) => {
  expect(() => defineCapability({ [scope]: entries })).toThrow(/cannot leave anything out/);
});
