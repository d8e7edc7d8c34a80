import { memoryJournal } from '@tollgate/runtime';
import { describe, expect, it, vi } from 'vitest';
import { ASKING, heard, SESSION, shop, visit } from './customer.ts';
import { openPage } from './page.ts';
import { held, until } from './service.ts';
import { said } from './signed-in.ts';

const DEFAULTS = { limits: undefined };
const times = (count, make) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const statusesOf = (responses) => responses.map(({ status }) => status).toSorted();

describe('by default, one customer', () => {
  it('sends 20 messages a minute, and can still read and stop', async () => {
    const { as, model } = await shop(() => 'Hello.', {}, DEFAULTS);
    const say = (user, id) => as(user).post('/v1/chat', said('Hi', { chat: user, id: `m${id}` }));
    for (let id = 0; id < 20; id++) await say('ada', id);
    const { code, headers, body } = await say('ada', 20);
    expect([code, model.requests.length]).toEqual(['rate_limited', 20]);
    expect(body.error.message).toContain(`in ${headers.get('retry-after')} s`);
    expect((await as('ada').get('/v1/chat/ada')).messages).toHaveLength(40);
    expect((await as('ada').post('/v1/chat/ada/stop')).status).toBe(202);
    expect((await say('bob', 0)).status).toBe(200);
  });

  it('has 3 chats running, even if they hang up on each', async () => {
    const answer = held('Hello.');
    const { as, runtime } = await shop(answer.step, {}, DEFAULTS);
    async function begin(user, chat) {
      const response = await as(user).open('/v1/chat', { body: said('Hi', { chat }) });
      await response.body.cancel();
      return response;
    }
    const begun = await times(5, (index) => begin('ada', `a${index}`));
    expect(statusesOf(begun)).toEqual([200, 200, 200, 429, 429]);
    expect(await runtime.sessions()).toHaveLength(3);
    const others = [
      await begin('bob', 'b'),
      ...(await times(4, (one) => begin('clerk', `c${one}`))),
    ];
    expect(statusesOf(others)).toEqual(Array(5).fill(200));
    answer.release();
    await until(async () => expect(await runtime.sessions({ status: 'due' })).toEqual([]));
    expect((await begin('ada', 'next')).status).toBe(200);
  });

  it('has 10 streams open', async () => {
    const answer = held('Hello.');
    const { as } = await shop(answer.step, {}, DEFAULTS);
    const first = await as('ada').open('/v1/chat', { body: said('Hi') });
    const resume = () => as('ada').open('/v1/chat/one/stream');
    const more = await times(10, resume);
    expect(statusesOf(more)).toEqual([...Array(9).fill(200), 429]);
    const bobs = await as('bob').open('/v1/chat', { body: said('Hi', { chat: 'two' }) });
    await first.body.cancel();
    await until(async () => expect((await resume()).status).toBe(200));
    answer.release();
    for (const stream of [bobs, ...more.filter(({ ok }) => ok)])
      expect(await stream.text()).toContain('"completed"');
  });
});

it('limits a customer’s requests apart from those of staff', async () => {
  const { as } = await shop([], {}, { limits: { customer: { maxRequestsPerMinute: 2 } } });
  const read = async (user) => statusesOf(await times(3, () => as(user).send('/v1/chat/one')));
  expect([await read('ada'), await read('clerk')]).toEqual([
    [200, 200, 429],
    [200, 200, 200],
  ]);
});

it('reads one record for a poll that finds nothing new, and answers only its owner so', async () => {
  const journal = memoryJournal();
  const { as, runtime, decide } = await shop([ASKING, 'Refunded.'], { journal });
  await as('ada').post('/v1/chat', said('Refund 7'));
  const { sequence } = (await as('ada').get('/v1/chat/one')).messages.at(-1).metadata;
  const poll = async (user) => (await as(user).send(`/v1/chat/one?after=${sequence}`)).status;
  // Other sessions push it out of the runtime's memory.
  const authority = { tenant: 'other' };
  await times(260, (one) => runtime.submit({ sessionId: `s${one}`, text: 'Hi', authority }));
  await runtime.updateIndex();
  await times(260, (one) => runtime.events(`s${one}`));
  const read = vi.spyOn(journal, 'read');
  expect(await poll('ada')).toBe(204);
  expect(read.mock.calls.filter(([id]) => id === SESSION)).toEqual([[SESSION, sequence - 1]]);
  expect(await poll('bob')).toBe(404);
  await decide('approve');
  expect(await poll('ada')).toBe(200);
});

describe('a text file', () => {
  const file = (text) => ({
    type: 'file',
    mediaType: 'text/html',
    filename: 'order.html',
    url: `data:text/html;base64,${Buffer.from(text).toString('base64')}`,
  });

  it('is in the history as plain text, and outlasts an edit', async () => {
    const served = await visit(['One.', 'Two.']);
    await served.page.chat.sendMessage({ files: [file('<b>Café</b>')] });
    const reloaded = await openPage(served.api);
    await reloaded.shows(['> file', 'One.'], 'completed');
    const [{ id: messageId, parts: files }] = reloaded.chat.messages;
    expect(files).toMatchObject([
      { filename: 'order.html', url: expect.stringMatching(/^data:text\/plain;/) },
    ]);
    await reloaded.say('See this', { messageId, files });
    await (await openPage(served.api)).shows(['> file', '> See this', 'Two.'], 'completed');
    expect(heard(served)).toContain('Café');
  });

  it('counts towards the length of a customer’s message', async () => {
    const { page, runtime } = await visit([]);
    await page.say('x', { files: [file('x'.repeat(20_000))] });
    await until(() => expect(page.chat.error.message).toContain('message_too_long'));
    expect(await runtime.sessions()).toEqual([]);
  });
});
