import { describe, expect, test } from 'vitest';
import { checkUpgraded, readChangelog } from '../src/upgrade.ts';
import { newUser, today } from './versions.ts';

const changelog = 'Rename `oldName`\nto `newName`. Pass `--now` for `--soon`.';
const step = (instruction, from, to) => ({
  subject: 'a.md:1',
  changelog: instruction,
  replace: [from, to],
});
const rename = step('Rename `oldName` to `newName`.', 'oldName', 'newName');
const reflag = step('Pass `--now` for `--soon`.', '--soon', '--now');
const texts = { code: 'oldName(oldName)', line: 'run --soon' };

/** Checks the texts against a product that accepts only `wanted`. */
const check = (steps, wanted) =>
  checkUpgraded(texts, { steps, changelog }, async (given) => expect(given).toMatchObject(wanted));

describe('an upgrade step', () => {
  test('is not needed for what still works', () => check([], texts));

  test('is needed for what is broken', async () => {
    await expect(check([], { code: 'newName(newName)' })).rejects.toThrow('to match object');
  });

  test('edits every place, however the changelog wraps its lines', async () => {
    await check([rename, reflag], { code: 'newName(newName)', line: 'run --now' });
  });

  test('does not excuse a second break', async () => {
    const wanted = { code: 'newName(newName)', line: 'run --now' };
    await expect(check([rename], wanted)).rejects.toThrow('to match object');
  });

  test.each(['Rename it.', ' '])('must be in the changelog: "%s"', async (instruction) => {
    const steps = [{ ...rename, changelog: instruction }];
    await expect(check(steps, { code: 'newName(newName)' })).rejects.toThrow('No changeset');
  });

  test.each(['otherName', ''])('must replace something: "%s"', async (from) => {
    await expect(check([{ ...rename, replace: [from, 'x'] }], {})).rejects.toThrow('does not have');
  });

  test('fails once it is not needed, even beside one that is', async () => {
    await expect(check([rename], {})).rejects.toThrow('works without the step "Rename');
    const wanted = { code: 'newName(newName)' };
    await expect(check([rename, reflag], wanted)).rejects.toThrow('works without the step "Pass');
  });

  test('is found in a changeset, and in the changelog that a release makes of it', () => {
    const files = {
      '.changeset/one.md': 'Not yet released.',
      'apps/cli/package.json': '{ "name": "@tollgate/cli" }',
      'packages/runtime/package.json': '{ "name": "@tollgate/runtime" }',
      'packages/runtime/CHANGELOG.md': 'Released.',
    };
    expect(readChangelog(newUser(today, { files }).cwd)).toBe('Not yet released.\nReleased.');
  });
});
