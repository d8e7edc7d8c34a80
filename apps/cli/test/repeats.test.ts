import { createRequire } from 'node:module';
import { createRuntime, defineTool, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { spansOf, textOf } from '../src/terminal/line.ts';
import { receiptLines } from '../src/views/receipt.ts';
import { Transcript } from '../src/views/transcript.ts';
import { call, project, serve } from './project.ts';
import { onTerminal } from './terminal.ts';

const SERVER = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-filesystem/dist/index.js',
);
// An MCP server's tools are external actions.
const FILES = {
  'tollgate.yaml': JSON.stringify({
    mcpServers: { files: { command: process.execPath, args: [SERVER, '.'] } },
  }),
  ledger: 'paid 0',
};
const pay = (oldText = 'paid ') =>
  call('files__edit_file', { path: 'ledger', edits: [{ oldText, newText: 'paid 1' }] });
const go = (model) => ['run', 'Pay', '--session', 's', '--allow', 'files__*', ...model.flags];

it('asks about a repeat in spite of --allow, and says so at the prompt and on the receipt', async () => {
  const work = project(FILES);
  const terminal = onTerminal(work, go(await serve([pay(), pay(), 'Done.'])));
  await terminal.sees(/needed: \w+ \(a repeat\)\n│ This is a repeat[^]*edit_file AGAIN\?/);
  expect(work.read('ledger')).toBe('paid 10');
  await terminal.answer('[l]ater:', 'y');
  expect(await terminal.exited).toBe(0);
  expect((await work.run('receipts', 's')).stdout.match(/^ +repeat .*/gm)).toEqual([
    '  repeat       the same action had already happened, or may have, 1 time',
  ]);
});

it('settles a failure by the id on its receipt', async () => {
  const work = project(FILES);
  await work.run(...go(await serve([pay('not there'), 'It failed.'])));
  const [, id] = /to settle +(\S+)/.exec((await work.run('receipts', 's')).stdout);
  const { stdout } = await work.run('settle', id, '--outcome', 'happened', '--by', 'lead');
  expect(stdout).toContain('Settled by lead: files__edit_file ledger');
  expect((await work.run('receipts', 's')).stdout).toMatch(/settled by +lead/);
});

it('does not show a retry as run when its first attempt was found to have happened', async () => {
  const refund = defineTool({
    name: 'refund',
    description: 'Refund',
    input: z.object({}),
    effect: 'external',
    execute: () => Promise.reject(new Error('No field "id"')),
    reconcile: () => ({ outcome: 'happened', result: 'Paid.' }),
  });
  const model = scriptedModel([call('refund', {}), call('refund', {}), 'Done.']);
  const runtime = createRuntime({
    model,
    journal: memoryJournal(),
    tools: [refund],
    policy: [{ tool: 'refund', decision: 'allow' }],
  });
  const { sessionId, events } = await runtime.run({ text: 'Go' });
  const plain = (lines) => lines.map((line) => spansOf(line).map(textOf).join('')).join('\n');
  const transcript = new Transcript(events[0].sessionId);
  expect(plain(events.flatMap((event) => transcript.add(event).progress))).toMatch(
    /^✗ refund .*\n✓ refund \(not run again: it had happened\) {2}Paid.$/,
  );
  const [first, retry] = await runtime.receipts(sessionId);
  expect(plain(receiptLines(retry))).toMatch(
    new RegExp(`retry of +${first.id}[^]*started +never: the call that it retries`),
  );
});
