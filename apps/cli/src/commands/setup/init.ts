import { configurationSchema, initConfiguration } from '@tollgate/host/internal';
import { report } from '../../context.ts';
import type { Handler } from '../../context.ts';
import { green } from '../../terminal/line.ts';
import { commandLine } from '../../views/commands.ts';

export const init: Handler = async (context) => {
  const written = await initConfiguration(context.options);
  return report(context, written, [
    [green('✓ '), `Wrote ${written.file}, and its schema for editors.`],
    'Its policy allows edits, asks before commands and fetches, and asks before every action',
    'once a session has read untrusted content.',
    context.flags.model === undefined ? 'Choose a model in it, and then:' : 'Next:',
    commandLine(context, 'chat', []),
  ]);
};

export const schema: Handler = async ({ output }) => {
  output.data(JSON.stringify(await configurationSchema(), undefined, 2).split('\n'));
};
