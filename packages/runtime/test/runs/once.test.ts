import { scriptedModel } from '@tollgate/testing';
import { expect, test, vi } from 'vitest';
import { createRuntime, memoryJournal } from '../../src/index.ts';

const REQUEST = { sessionId: 's', invocationId: 'i', text: 'Pay', once: true };

function started() {
  const journal = memoryJournal();
  const runtime = createRuntime({ journal, model: scriptedModel(() => 'Done.') });
  return { runtime, journal, bindKey: vi.spyOn(journal, 'bindKey') };
}

test.each(['run', 'submit'])('%s stores nothing of a repeat in a deleted session', async (verb) => {
  const { runtime, journal } = started();
  const request = { ...REQUEST, attachments: [{ bytes: Buffer.from('%PDF-1.4\n%%EOF\n') }] };
  const { turnId } = await runtime[verb](request);
  expect((await runtime[verb](request)).turnId).toBe(turnId);
  await runtime.deleteSession('s');

  const put = vi.spyOn(journal.blobs, 'put');
  await expect(runtime[verb](request)).rejects.toMatchObject({ code: 'invocation_conflict' });
  expect([await journal.list({ limit: 1 }), put.mock.calls]).toEqual([[], []]);
});

test('only that id in that session is spent, even once the session begins anew', async () => {
  const { runtime } = started();
  await runtime.run(REQUEST);
  await runtime.deleteSession('s');
  for (const other of [{ sessionId: 't' }, { invocationId: 'j' }])
    expect((await runtime.run({ ...REQUEST, ...other })).status).toBe('completed');
  await expect(runtime.run(REQUEST)).rejects.toMatchObject({ code: 'invocation_conflict' });
});

test('a turn binds a key only if asked to, and no two stores keep it alike', async () => {
  const bound = [];
  for (const { runtime, bindKey } of [started(), started()]) {
    await runtime.run({ ...REQUEST, sessionId: 't', once: undefined });
    expect(bindKey).not.toHaveBeenCalled();
    await runtime.run(REQUEST);
    bound.push(...bindKey.mock.calls.map(([key]) => key));
  }
  expect(new Set(bound).size).toBe(2);
});

test.each(['sessionId', 'invocationId'])('once is refused with no %s', async (id) => {
  await expect(started().runtime.submit({ ...REQUEST, [id]: undefined })).rejects.toMatchObject({
    code: 'request_invalid',
    path: ['once'],
  });
});
