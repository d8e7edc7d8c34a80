import { resolve } from 'node:path';
import { CLIENTS, settingsFor } from '@tollgate/host/internal/hooks';
import type { ClientName } from '@tollgate/host/internal/hooks';
import type { Handler } from '../../context.ts';
import { usageError } from '../../failure.ts';
import { EXIT } from '../../io.ts';
import { ownProgram } from '../../program/own-program.ts';
import { quoted } from '../../views/quoted.ts';
import type { HookFlags } from './answer.ts';

const isClient = (name: string): name is ClientName => Object.hasOwn(CLIENTS, name);

export const settings: Handler<HookFlags & { readonly command?: string }> = async (
  { io, output, flags },
  name,
) => {
  if (!isClient(name)) throw usageError(`Name a client: ${Object.keys(CLIENTS).join(', ')}.`);
  const client = CLIENTS[name];
  if (flags.skipPrompts && !client.skipPrompt)
    throw usageError(
      `Only Claude Code takes --skip-prompts; set the approvals of ${name} in its own settings.`,
    );
  const program = flags.command ?? ownProgram().map(quoted).join(' ');
  const path = (flag: string, value?: string): string[] =>
    value ? [flag, resolve(io.cwd(), value)] : [];
  const words = [
    ...['hook', name, '--wait', String(flags.wait)],
    ...(flags.skipPrompts ? ['--skip-prompts'] : []),
    ...path('--config', flags.config),
    ...path('--data-dir', flags.dataDir),
  ];
  const command = [program, ...words.map(quoted)].join(' ');
  output.data(JSON.stringify(settingsFor(client, command, flags.wait), undefined, 2).split('\n'));
  const trust = name === 'codex' ? ' Then trust the hooks, with /hooks in Codex.' : '';
  output.note([`Add this to ${client.settingsFile}.${trust}`]);
  return EXIT.completed;
};
