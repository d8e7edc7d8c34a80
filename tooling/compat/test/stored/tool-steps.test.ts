import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { compileInto, newUser, releases, today } from '../versions.ts';

const CHILD = join(import.meta.dirname, 'tool-steps-child.ts');

/**
 * The release ran a tool step in a session of its own, and copied its events to the run's journal.
 * Each point is named for the first thing that did not happen, and says how far the call had come.
 */
const POINTS = [
  ["the step's start", ['run', 'step_started'], 'no intent'],
  ["the step's session", ['step', 'turn_started'], 'no intent'],
  ['the count of its call', ['run', 'calls_requested'], 'no intent'],
  ['the intent', ['step', 'call_started'], 'no intent'],
  ["the intent's copy", ['run', 'call_started'], 'intent'],
  ['the action', ['tool'], 'intent'],
  ['the outcome', ['step', 'call_finished'], 'acted'],
  ["the outcome's copy", ['run', 'call_finished'], 'outcome'],
  ["the step's end", ['run', 'step_ended'], 'outcome'],
  ["the session's deletion", ['step', 'deleteSession'], 'outcome'],
];

const CASES = POINTS.flatMap(([point, stopsBefore, reached]) =>
  ['plain', 'rerun', 'reconcile'].flatMap((tool) =>
    [undefined, 'release', 'today'].map((cancelledBy) => {
      const order = `${tool}, before ${point}${cancelledBy ? `, cancelled by ${cancelledBy}` : ''}`;
      return { order, tool, stopsBefore, reached, cancelledBy };
    }),
  ),
);
const named = (cases) => cases.map((one) => [one.order, one]);

describe.each(releases)('a tool step that $name left unfinished', (release) => {
  let left, runs, stepSessions, payments;

  beforeAll(async () => {
    const { cwd } = newUser(today, { files: { ledger: '' } });
    async function perform(version, command, cases) {
      const args = [await compileInto(version.project, CHILD), command, JSON.stringify(cases)];
      const options = { cwd, env: {}, encoding: 'utf8', maxBuffer: Infinity, timeout: 200_000 };
      const { stdout, stderr } = spawnSync(process.execPath, args, options);
      expect(stderr).toBe('');
      return JSON.parse(stdout);
    }
    left = await perform(release, 'leave', CASES);
    const cases = CASES.map((one) => ({ ...one, ...left[one.order] }));
    ({ runs, stepSessions } = await perform(today, 'finish', cases));
    const lines = readFileSync(join(cwd, 'ledger'), 'utf8').split('\n').filter(Boolean);
    payments = lines.map((line) => JSON.parse(line));
  });

  const keysUsedFor = (order) =>
    payments.filter((one) => one.order === order).map(({ idempotencyKey }) => idempotencyKey);
  const isInDoubt = ({ reached }) => reached === 'intent' || reached === 'acted';
  const hasActed = ({ reached }) => reached === 'acted' || reached === 'outcome';
  const staysInDoubt = (one) => isInDoubt(one) && (one.tool === 'plain' || one.cancelledBy);

  test.each(named(CASES.filter((one) => !one.cancelledBy && !staysInDoubt(one))))(
    'succeeds, under one key: %s',
    (order, { tool, reached }) => {
      expect(runs[order]).toMatchObject({
        status: 'completed',
        spent: { toolCalls: 1 },
        steps: [{ result: 'Refunded', receipts: [{ outcome: { status: 'success' } }] }],
      });
      // With no intent stored, no tool has seen a key, so any will do.
      const key = reached === 'no intent' ? expect.any(String) : left[order].key;
      const isSentAgain = tool === 'rerun' && reached === 'acted';
      expect(keysUsedFor(order)).toEqual(isSentAgain ? [key, key] : [key]);
    },
  );

  test.each(named(CASES.filter(staysInDoubt)))(
    "is left to a person, with the release's key: %s",
    (order, one) => {
      const { key } = left[order];
      const unknown = [{ tool: one.tool, args: { order }, idempotencyKey: key }];
      expect(runs[order]).toMatchObject({
        // An action in doubt outweighs a cancel.
        status: 'failed',
        steps: [{ state: 'failed', failure: { code: 'automation_outcome_unknown' }, unknown }],
      });
      expect(keysUsedFor(order)).toEqual(hasActed(one) ? [key] : []);
    },
  );

  test.each(named(CASES.filter((one) => one.cancelledBy && !isInDoubt(one))))(
    'does nothing more, and keeps the receipt of what was done: %s',
    (order, one) => {
      expect(runs[order]).toMatchObject({ status: 'cancelled', steps: [{ unknown: [] }] });
      const [{ state, receipts }] = runs[order].steps;
      expect(state).not.toBe('running');
      const successes = receipts.filter(({ outcome }) => outcome.status === 'success');
      expect(successes).toHaveLength(hasActed(one) ? 1 : 0);
      expect(keysUsedFor(order)).toEqual(hasActed(one) ? [left[order].key] : []);
    },
  );

  test('has no session left after a sweep', () => {
    expect(stepSessions).toEqual([]);
  });
});
