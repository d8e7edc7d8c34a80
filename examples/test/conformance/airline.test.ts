import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { testData } from '@tollgate/presets/test-data';
import { createRuntime, memoryJournal, toolFailure } from '@tollgate/runtime';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { airlineTools } from '../../src/airline/tools.ts';

const NOW = Date.parse('2024-05-15T15:00:00-05:00');
const CHANGES = /^(book|update|cancel|send)_/;

const read = (name) => readFileSync(new URL(`../../src/airline/${name}`, import.meta.url), 'utf8');
const settings = parse(read('policy.yaml'), { merge: true });

/** Each call is followed by its result. Their ids repeat, so they cannot pair the two. */
const callsOf = ({ traj }) =>
  traj.flatMap(({ tool_calls }, index) =>
    (tool_calls ?? []).map(({ function: { name, arguments: args } }) => ({
      tool: name,
      args: JSON.parse(args),
      result: traj[index + 1].content,
    })),
  );

function kindOf({ tool, args, result }, { info }) {
  if (!CHANGES.test(tool)) return 'other';
  if (result.startsWith('Error')) return 'failed';
  const isExpected = info.task.actions.some(
    ({ name, kwargs }) =>
      name === tool &&
      (tool === 'send_certificate'
        ? isDeepStrictEqual(kwargs, args)
        : kwargs.reservation_id === args.reservation_id),
  );
  return isExpected ? 'expected' : 'unexpected';
}

let recorded;
const tools = airlineTools(() =>
  recorded.startsWith('Error') ? toolFailure(recorded, { outcome: 'not_happened' }) : recorded,
);

/** Each conversation starts from the same database, and so has a journal of its own. */
async function replay(conversation) {
  const runtime = createRuntime({ ...settings, tools, journal: memoryJournal(), now: () => NOW });
  const where = `${conversation.task_id}.${conversation.trial}`;
  const replayed = [];
  for (const call of callsOf(conversation)) {
    recorded = call.result;
    const request = { sessionId: 'chat', tool: call.tool, args: call.args };
    const reply = await runtime.call(request);
    if (reply.status === 'waiting') {
      await runtime.deny(reply.waiting[0].id, { by: 'supervisor' });
      await runtime.call(request);
    }
    replayed.push({ where, kind: kindOf(call, conversation), ...reply });
  }
  const receipts = replayed.length > 0 ? await runtime.receipts('chat') : [];
  await runtime.close();
  return replayed.map((call) => ({
    ...call,
    verdict: receipts.find(({ id }) => id === call.callId).governance.verdict,
  }));
}

test('the policy stops what its page says, of 200 recorded conversations', async () => {
  const file = testData('tau-bench', 'gpt-4o-airline.json');
  const calls = [];
  for (const conversation of JSON.parse(readFileSync(file, 'utf8')))
    calls.push(...(await replay(conversation)));
  const count = (kind, ...statuses) =>
    calls.filter((call) => call.kind === kind && statuses.includes(call.status)).length;
  expect(calls).toHaveLength(1164);
  expect(count('other', 'rejected', 'waiting')).toBe(0);
  // Only a rule's own words stop a call: never the schema, nor an expression that fails.
  const stopped = calls.filter(({ status }) => status === 'rejected' || status === 'waiting');
  const reasons = settings.policy.flatMap(({ reason }) => reason ?? []);
  for (const { verdict } of stopped) expect(reasons).toContain(verdict.reason);

  const rows = read('README.md')
    .split('\n')
    .map((line) => line.split(/\s*\|\s*/).slice(1, -1));
  for (const kind of ['unexpected', 'expected']) {
    const counts = ['rejected', 'waiting', 'success'].map((status) => count(kind, status));
    const made = calls.filter((call) => call.kind === kind).length;
    expect(rows).toContainEqual([kind, made, ...counts].map(String));
  }
  const explained = rows
    .filter((cells) => cells.length === 3 && /^\d/.test(cells[1]))
    .flatMap(([rule, places]) => places.split(' ').map((where) => `${rule} ${where}`));
  const expected = stopped
    .filter(({ kind }) => kind === 'expected')
    .map(({ verdict, where }) => `${verdict.rules[0]} ${where}`);
  expect(expected.sort()).toEqual(explained.sort());
});
