import { expect, test } from 'vitest';
import { lostFrom } from '../src/facts.ts';
import { UPGRADE_STEPS } from '../src/upgrade-steps.ts';
import { checkUpgraded, readChangelog } from '../src/upgrade.ts';
import { today } from './versions.ts';

const changelog = readChangelog(today.root);

export const stepsOf = (release, kind) =>
  UPGRADE_STEPS.filter((step) => step.release === release.name && step.kind === kind);

/**
 * Makes a test of each subject of a kind. `promised` gives its texts as of the release, and `check`
 * holds today's code to them once their upgrade steps are applied.
 */
export function testPromises(release, kind, subjects, { promised, check }) {
  const ofKind = stepsOf(release, kind);

  test(`${kind}: there are subjects, and upgrade steps name no others`, () => {
    const names = subjects.map(({ name }) => name);
    expect(names).not.toEqual([]);
    expect(ofKind.filter(({ subject }) => !names.includes(subject))).toEqual([]);
  });

  for (const subject of subjects) {
    test(`${kind}: ${subject.name}`, async () => {
      const steps = ofKind.filter((step) => step.subject === subject.name);
      const texts = await promised(subject);
      await checkUpgraded(texts, { steps, changelog }, async (given) => check(given, subject));
    });
  }
}

export function expectKept(expected, facts) {
  const lost = lostFrom(expected, facts);
  const nearby = facts.filter((fact) => lost.some((line) => fact.startsWith(line.split(': ')[0])));
  const instead = nearby.length > 0 ? `, and has ${nearby.join('; ')}` : '';
  expect(lost, `Today's code has lost these${instead}`).toEqual([]);
}
