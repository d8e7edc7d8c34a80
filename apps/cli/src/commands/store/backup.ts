import { backUp, restoreBackup } from '@tollgate/host/internal';
import type { Backup } from '@tollgate/host/internal';
import { confirm } from '../../confirm.ts';
import type { Confirming } from '../../confirm.ts';
import { report } from '../../context.ts';
import type { Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import { plural, yellow } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { commandLine } from '../../views/commands.ts';
import { timeText } from '../../views/receipt.ts';

export const backup: Handler = async (context, path) => {
  const taken = await backUp(context.options, path);
  report(context, taken, [`Backed up ${plural(taken.sessions, 'session')} to ${taken.file}`]);
  const warning = `${taken.file}.key is the private signing key. A restore needs it, and whoever has it can forge records.`;
  context.output.note([[yellow(warning)]]);
};

type Size = Pick<Backup, 'sessions' | 'leaves'>;

const sizeText = ({ sessions, leaves }: Size): string =>
  `${plural(sessions, 'session')} and ${leaves} ${leaves === 1 ? 'leaf' : 'leaves'}`;

function planLines(backup: Backup, replaced?: Size): Line[] {
  const { journal, takenAt } = backup;
  const when = takenAt === undefined ? '' : ` from ${timeText(takenAt)}`;
  return [
    `This would replace ${journal} with a backup of ${sizeText(backup)}${when}.`,
    ...(replaced ? [`The store now has ${sizeText(replaced)}.`] : []),
    'The store would forget all that came after the backup:',
    '  actions, which have still happened',
    '  what they added to the totals of limits',
    '  their idempotency keys, so a retry would look new',
    '  erasures, so erased sessions would be back',
    "  revocations of automations' grants, so their schedules would be back",
  ];
}

export const restore: Handler<Confirming> = async (context, path) => {
  const restored = await restoreBackup(context.options, path, (found, replaced) =>
    confirm(context, planLines(found, replaced), 'Restore it?'),
  );
  if (!restored) return EXIT.failed;
  return report(context, restored, [
    `Restored ${plural(restored.sessions, 'session')}.`,
    'The store is on hold: every action asks a person, and schedules are paused.',
    'Find out what was done since the backup, and repeat its erasures and revocations. Then lift the hold:',
    commandLine(context, 'hold lift', []),
  ]);
};
