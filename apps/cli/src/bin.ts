#!/usr/bin/env node
import { main } from './main.ts';
import { ownProcess } from './own-process.ts';
import { visible } from './terminal/visible.ts';

// A warning can quote a journal, so it is made as harmless as any other text.
process.removeAllListeners('warning');
process.on('warning', ({ message }) => process.stderr.write(`Warning: ${visible(message)}\n`));

// A reader that has left, such as `head`, must not end a run between an action and its record.
process.stderr.on('error', () => undefined);
process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => {
  if (code === 'EPIPE' || process.exitCode === 1) return;
  process.stderr.write(`The output could not be written (${code ?? ''}); check for free space.\n`);
  process.exitCode = 1;
});

const { io, end } = ownProcess();
const exitCode = await main(process.argv.slice(2), io);
process.exitCode ??= exitCode;
end();
