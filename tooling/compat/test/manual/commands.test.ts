import { describe, expect } from 'vitest';
import { textOf } from '../../src/facts.ts';
import { configurationWithShop, IN_DOUBT } from '../mcp-server.ts';
import { callTo, startModel } from '../model.ts';
import { expectKept, testPromises } from '../promises.ts';
import { recordedCommand } from '../recorders.ts';
import { sampleOf } from '../samples.ts';
import { loadTour, readTour } from '../tours/load.ts';
import { newUser, releases, today, tollgate } from '../versions.ts';
import { commandsOf, helpOf } from './help.ts';

/** What a command accepts: each number of operands, and each flag with or without a value. */
function accepted({ operands, flags }) {
  const fewest = operands.filter((operand) => operand.startsWith('<')).length;
  const most = operands.at(-1)?.includes('...') ? 3 : operands.length;
  const counts = Array.from({ length: most - fewest + 1 }, (_, more) => fewest + more);
  return [...counts.map((count) => `${count} operands`), ...flags];
}

async function takeTour(version, release, tour) {
  const files = {
    'tollgate.yaml': await configurationWithShop(await startModel()),
    'digest.yaml': sampleOf(version, release, '# digest.yaml'),
    'notes.md': 'Notes',
  };
  const user = newUser(version, { files });
  async function leaveInDoubt() {
    await tollgate(version, user, 'run', IN_DOUBT, '--session', 'in-doubt');
    const [{ id }] = await recorded('approvals', 'in-doubt');
    return id;
  }
  const facts = [];
  const recorded = recordedCommand(version, user, facts);
  await loadTour(tour)({ tollgate: recorded, callTo, leaveInDoubt });
  return facts;
}

describe.each(releases)('$name', (release) => {
  const commands = commandsOf(release);
  const manual = release.manual.map(({ text }) => text).join('\n');
  const isShown = (flag) => RegExp(`${flag.split(' ')[0]}(?![\\w-])`).test(manual);

  describe('accepts', () => {
    testPromises(release, 'command', commands, {
      promised({ name, operands, flags }) {
        return { name, expected: textOf(accepted({ operands, flags: flags.filter(isShown) })) };
      },
      check: ({ name, expected }) => expectKept(expected, accepted(helpOf(today, name))),
    });
  });

  describe('prints', () => {
    testPromises(release, 'JSON', [{ name: 'commands' }], {
      async promised() {
        const tour = readTour('commands.js');
        const facts = await takeTour(release, release, tour);
        const missed = commands
          .filter(({ flags }) => flags.includes('--json'))
          .map(({ name }) => name)
          // The lines that the manual shows run the first three, and the gateway's tour the rest.
          .filter((name) => !/^tollgate (init|schema|serve|gateway)\b/.test(name))
          .filter((name) => !facts.some((fact) => fact.startsWith(`${name} exits`)));
        expect(missed, 'The release has commands that tours/commands.js never runs').toEqual([]);
        return { tour, expected: textOf(facts) };
      },
      check: async ({ tour, expected }) =>
        expectKept(expected, await takeTour(today, release, tour)),
    });
  });
});
