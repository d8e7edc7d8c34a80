import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readManual } from '../../src/manual.ts';
import { ROOT } from '../../src/packages.ts';
import { run } from './programs.ts';

const PACKAGES = ['types', 'ports', 'toolset', 'media', 'runtime', 'adapter-sqlite', 'testing'];
/** The oldest TypeScript that the manual names. */
const TOOLS = ['zod@4', 'typescript@5.8', '@types/node@20', 'jest', '@swc/core', '@swc/jest'];

const PROGRAM = `
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { z } from 'zod';

export async function refund(): Promise<string> {
  const tool = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ amount: z.number() }),
    effect: 'external',
    execute: ({ amount }) => ({ paid: amount.toFixed(2) }),
  });
  const runtime = createRuntime({
    model: scriptedModel([{ calls: [{ name: 'refund', args: { amount: 5 } }] }, 'Done.']),
    tools: [tool],
    policy: [{ tool: 'refund', when: 'args.amount < 10', decision: 'allow' }],
    journal: sqliteJournal(__dirname + '/journal.db'),
  });
  const { sessionId, finalOutput } = await runtime.run({ text: 'Refund it' });
  const [receipt] = await runtime.receipts(sessionId);
  const { ok } = await runtime.verify(sessionId);
  await runtime.close();
  return [finalOutput, receipt?.outcome.status, ok].join(' ');
}`;
const RESULT = 'Done. success true';
const JEST_TEST = `
import { refund } from './refund.ts';
test('refunds', async () => expect(await refund()).toBe('${RESULT}'), 120_000);`;

/** Tries the settings that the manual gives, word for word, in a project with no `type`. */
export function testCommonJs(folder, tarballs, installTimeoutMs) {
  const node = (...args) => run(folder, process.execPath, args);
  beforeAll(async () => {
    const { blocks } = readManual(ROOT).find(({ path }) => path === 'docs/getting-started.md');
    const shown = (language) => blocks.find((block) => block.language === language).code;
    const files = {
      'package.json': '{ "private": true }',
      'tsconfig.json': shown('json'),
      'jest.config.js': shown('cjs'),
      'refund.ts': PROGRAM,
      'refund.test.js': JEST_TEST,
    };
    mkdirSync(folder);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const wanted = [...PACKAGES.map((name) => tarballs.get(name)), ...TOOLS];
    await run(folder, 'npm', ['install', '--no-audit', '--no-fund', ...wanted]);
  }, installTimeoutMs);

  test('is compiled, and runs', async () => {
    await node('node_modules/typescript/bin/tsc');
    const printed = await node('--eval', `require('./refund.js').refund().then(console.log)`);
    expect(printed).toBe(`${RESULT}\n`);
  });

  test('is tested by Jest', async () => {
    const report = JSON.parse(await node('node_modules/jest/bin/jest.js', '--json', '--no-cache'));
    expect(report).toMatchObject({ success: true, numPassedTests: 1 });
  });
}
