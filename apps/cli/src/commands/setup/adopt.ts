import { adopt as adoptData, findStrays } from '@tollgate/host/internal';
import { report } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { dim, red } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';

const HINDRANCES = {
  running: 'is being run. Stop that, and adopt it again',
  id_taken: 'has a name that this project already uses',
  key_revoked: 'was signed by a key that is now revoked, so it opens only there, with --data-dir',
};

const section = (heading: string, items: readonly string[]): Line[] =>
  items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)] : [];

async function list(context: Context): Promise<ExitCode> {
  const strays = await findStrays(context.options);
  const { project, dataDir, unowned, gone } = strays;
  const names = unowned.map(({ kind, name }) => `${name}  (${kind})`);
  const lines = [
    ...section('Of no known project:', names),
    ...section('Projects that are no longer where they were:', gone),
  ];
  const advice =
    lines.length > 0 ? 'Name those that are yours: tollgate adopt NAME…' : 'Nothing to adopt.';
  const heading = `${project} has its data in ${dataDir}`;
  return report(context, strays, [heading, ...lines, [dim(advice)]]);
}

export const adopt: Handler<{ readonly all?: boolean }> = async (context, ...names) => {
  const { all } = context.flags;
  if (names.length === 0 && !all) return list(context);
  const moved = await adoptData(context.options, names, { all });
  const lines = moved.map(({ kind, name, hindrance }): Line =>
    hindrance
      ? [red(`The ${kind} ${name} stays where it was: it ${HINDRANCES[hindrance]}.`)]
      : `Adopted the ${kind} ${name}.`,
  );
  report(context, moved, lines.length > 0 ? lines : ['Nothing to adopt.']);
  return moved.some(({ hindrance }) => hindrance) ? EXIT.failed : EXIT.completed;
};
