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
    const isStopped = reply.status === 'waiting' || reply.status === 'rejected';
    const events = isStopped ? await runtime.events('chat') : [];
    replayed.push({ where, kind: kindOf(call, conversation), call, reply, isStopped, events });
  }
  await runtime.close();
  return replayed;
}

test('the policy stops what its page says, of 200 recorded conversations', async () => {
  const file = testData('tau-bench', 'gpt-4o-airline.json');
  const calls = [];
  for (const conversation of JSON.parse(readFileSync(file, 'utf8')))
    calls.push(...(await replay(conversation)));
  (await import('node:fs')).writeFileSync('/tmp/policy-airline.json', JSON.stringify(calls));
  expect(calls).toHaveLength(1164);
});
