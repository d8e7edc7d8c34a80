import { inspect } from 'node:util';
import { Credential, isInvocationSource, RuntimeEvent, SessionId } from '@tollgate/types';
import { parseOption } from '@tollgate/types/internal';
import { expect, test } from 'vitest';
import { z } from 'zod';

test('a credential prints, serialises, inspects and clones with no secret', () => {
  const credential = new Credential('hunter2');
  const forms = [
    `${credential}`,
    JSON.stringify({ credential }),
    inspect({ credential }, { showHidden: true }),
  ];
  expect(forms).toEqual([
    '[redacted]',
    '{"credential":"[redacted]"}',
    '{ credential: [redacted] }',
  ]);
  expect(structuredClone(credential)).toEqual({});
  expect(credential.reveal()).toBe('hunter2');
});

test.for(['ticket-7', 'manager@example.com/7', '注文7'])('%s is an id', (id) => {
  expect(SessionId.parse(id)).toBe(id);
});

test.for(['', 'a b', 'a\n', 'a\0', '\u001b[2J', 'a\u202e', '\ud83d', 'x'.repeat(201), 7])(
  '%j is not an id',
  (id) => {
    expect(SessionId.safeParse(id).success).toBe(false);
  },
);

test('only the seven sources are sources', () => {
  expect(
    ['desktop', 'bot', 'gateway', 'test', 'cli', 'api', 'automation'].every(isInvocationSource),
  ).toBe(true);
  expect(['CLI', '', undefined, 'toString'].some(isInvocationSource)).toBe(false);
});

test('an event needs its envelope, a known type and this format', () => {
  const event = {
    v: 1,
    id: 'e',
    sessionId: 's',
    invocationId: 'i',
    runId: 'r',
    turnId: 't',
    time: 1,
    type: 'user_message',
    text: 'Hi',
  };
  expect(RuntimeEvent.parse(event)).toBe(event);
  for (const change of [{ v: 3 }, { turnId: undefined }, { type: 'other' }, { text: 7 }]) {
    expect(RuntimeEvent.safeParse({ ...event, ...change }).success).toBe(false);
  }
});

test('a misspelt option is named before the one that it leaves missing', () => {
  const parse = () =>
    parseOption(z.strictObject({ decision: z.string() }), { decison: 'ask' }, 'bad', ['policy', 2]);
  expect(parse).toThrow(expect.objectContaining({ code: 'bad', path: ['policy', 2, 'decison'] }));
  expect(parse).toThrow('policy[2].decison: there is no such key');
});
