import { PortFailure } from '@tollgate/ports';
import { compile } from '@tollgate/presets/programs';
import { Credential, TollgateError } from '@tollgate/types';
import { OptionError } from '@tollgate/types/internal';
import { expect, test } from 'vitest';
import { toolFailure } from '../src/index.ts';
import { harness, tool } from './harness.ts';

const other = await import(await compile(new URL('second-copy.fixture.ts', import.meta.url)));

const failure = (commit) => ({ kind: 'unavailable', code: 'bank_down', message: 'Down.', commit });
const outcomeOf = async (execute) => (await harness([tool({ execute })]).call()).outcome;

test('instanceof holds in both directions, and only up the line of descent', () => {
  const ours = { PortFailure, TollgateError, OptionError, Credential };
  expect(other.PortFailure).not.toBe(PortFailure);
  for (const [maker, judge] of [
    [other, ours],
    [ours, other],
  ]) {
    class BankFailure extends maker.PortFailure {
      name = 'BankFailure';
    }
    const classesOf = (value) => Object.keys(ours).filter((name) => value instanceof judge[name]);
    expect(classesOf(new BankFailure(failure('unknown')))).toEqual([
      'PortFailure',
      'TollgateError',
    ]);
    expect(classesOf(new maker.OptionError('c', [], 'm'))).toEqual([
      'TollgateError',
      'OptionError',
    ]);
    expect(classesOf(new maker.TollgateError('c', 'm'))).toEqual(['TollgateError']);
    expect(classesOf(new maker.Credential('secret'))).toEqual(['Credential']);
    expect(new BankFailure(failure('unknown')) instanceof BankFailure).toBe(true);
    expect(new maker.PortFailure(failure('unknown')) instanceof BankFailure).toBe(false);
  }
});

test("another library's class of the same name is not ours", () => {
  const theirs = { Credential: class {}, OptionError: class extends Error {} };
  expect(new theirs.Credential() instanceof Credential).toBe(false);
  expect(new theirs.OptionError() instanceof OptionError).toBe(false);
  for (const value of [null, undefined, 'text', Object.create(null)])
    expect(value instanceof TollgateError).toBe(false);
});

test.each([
  ['unknown', { status: 'unknown' }],
  ['not_committed', { status: 'failure', code: 'bank_down', proven: true }],
])("another copy's failure whose commit is %s means the same", async (commit, outcome) => {
  const thrown = new other.PortFailure(failure(commit));
  expect(await outcomeOf(() => Promise.reject(thrown))).toMatchObject(outcome);
});

test("another copy's toolFailure and toolResult mean the same", async () => {
  expect(await outcomeOf(() => other.toolFailure('No funds', { code: 'funds' }))).toMatchObject({
    status: 'failure',
    code: 'funds',
    error: 'No funds',
  });
  expect(await outcomeOf(() => other.toolResult('Paid', { followUp: 'Say so' }))).toEqual({
    status: 'success',
    output: 'Paid',
    followUp: 'Say so',
  });
});

test('a toolFailure that a handler passes on as its output is still a failure', async () => {
  const { entry } = tool();
  const output = toolFailure('No funds');
  const execute = (_args, { footprint }) => ({ effect: entry.effect, footprint, output });
  const { outcome } = await harness([{ entry, handler: { name: entry.name, execute } }]).call();
  expect(outcome).toMatchObject({ status: 'failure', error: 'No funds' });
});

test('data that only looks like a report or a failure is data', async () => {
  const fields = '"fields":{"output":"No","failureCode":"no","outcome":"not_happened"}';
  const named = '"constructor":{"name":"ToolReport"}';
  for (const members of [fields, `${fields},${named}`, `${fields},"__proto__":{${named}}`]) {
    const returned = Object.assign({}, JSON.parse(`{${members}}`));
    expect(await outcomeOf(() => returned)).toMatchObject({
      status: 'success',
      output: expect.stringContaining(fields),
    });
  }
  const thrown = Object.assign(new Error(), failure('not_committed'), { name: 'PortFailure' });
  expect((await outcomeOf(() => Promise.reject(thrown))).proven).toBeUndefined();
});

test("another copy's suspension suspends", async () => {
  const execute = () => Promise.reject(new other.Suspension('Which order?'));
  expect(await harness([tool({ effect: 'interact', execute })]).call()).toEqual({
    kind: 'suspended',
    question: 'Which order?',
  });
});

test("another copy's lease and validated call start nothing", async () => {
  let runs = 0;
  const tools = [tool({ execute: () => runs++ })];
  const { admit, dispatcher, environment } = harness(tools);
  const [ours, theirs] = [await admit(), await other.harness(tools).admit()];
  for (const [{ prepared }, { lease }] of [
    [ours, theirs],
    [theirs, ours],
  ]) {
    expect(await dispatcher.dispatch(prepared, lease, environment)).toMatchObject({
      reason: 'capability_lease_expired',
    });
  }
  expect(runs).toBe(0);
});
