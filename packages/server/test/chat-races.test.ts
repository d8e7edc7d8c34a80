import { setTimeout } from 'node:timers/promises';
import { builtinTools } from '@tollgate/tools';
import { describe, expect, it, vi } from 'vitest';
import {
  ALLOW,
  ASKED,
  ASKING,
  heard,
  QUESTION,
  SESSION,
  shop,
  visit,
  waiting,
} from './customer.ts';
import { linesOf, openPage, signIn } from './page.ts';
import { call, failing, held, REFUND, until } from './service.ts';
import { said } from './signed-in.ts';

/** Has the page's requests go through `change` first. */
function meddle(change) {
  const send = fetch;
  vi.stubGlobal('fetch', (url, init = {}) => change(url, init, () => send(url, init)));
}

const isMessage = (url, { method }) => method === 'POST' && url.endsWith('/chat');

describe('an open page', () => {
  it('shows an outcome that came just before its next message', async () => {
    const { page, decide, runtime } = await waiting(['Refunded.', 'It is done.']);
    const polls = held();
    meddle((url, _, send) => (url.includes('?after') ? polls.step().then(send) : send()));
    await polls.reached;
    await decide('approve');
    await until(async () => expect((await runtime.status(SESSION)).status).toBe('completed'));
    await page.say('Any news?');
    polls.release();
    await page.shows([...ASKED, 'Refunded.', '> Any news?', 'It is done.'], 'completed');
  });

  it('shows what is said in another tab', async () => {
    const { page, api } = await visit(['One.', 'Two.']);
    await page.say('1');
    await (await openPage(api)).say('2');
    await page.shows(['> 1', 'One.', '> 2', 'Two.'], 'completed');
  });

  it('shows the reply to a message whose response was lost', async () => {
    const { page } = await visit([ASKING, 'Refunded.'], { policy: ALLOW });
    meddle(async (url, init, send) => {
      const response = await send();
      if (isMessage(url, init)) throw new TypeError('fetch failed');
      return response;
    });
    await page.say('Refund 7');
    await page.shows([...ASKED, 'Refunded.'], 'completed');
  });

  it('shows a payment that is settled after the chat has moved on, and nothing of who did', async () => {
    const runtime = {
      tools: [failing({ timeoutMs: 50, execute: () => new Promise(() => {}) })],
      policy: [{ tool: 'pay', decision: 'allow' }],
    };
    const script = [call('pay', {}), 'I am checking.', 'Bye.'];
    const { page, decide, received } = await visit(script, runtime, { customerTools: ['pay'] });
    await page.say('Pay');
    await page.say('Thanks');
    await decide('settle', { outcome: 'happened', result: 'SECRET ledger' });
    await page.shows(['> Pay', 'I am checking.', 'pay', '> Thanks', 'Bye.'], 'completed');
    expect(received()).not.toMatch(/SECRET|Lena/);
  });

  it('resumes a reply of which it has the start, and shows that once', async () => {
    signIn('ada');
    const [second, third] = [
      held({ text: 'Also.', ...call('refund', { order: '8', amount: 1 }) }),
      held('Done.'),
    ];
    const { as, api } = await shop([ASKING, second.step, third.step], { policy: ALLOW });
    void as('ada').post('/v1/chat', said('Refund 7'));
    await second.reached;
    const page = await openPage(api);
    await until(() => expect(page.chat.status).toBe('streaming'));
    second.release();
    await page.shows([...ASKED, 'Also.'], 'running');
    third.release();
    await page.shows([...ASKED, 'Also.', 'Done.'], 'completed');
  });

  it('keeps an edit that is refused, with its error', async () => {
    const { page } = await waiting([]);
    const long = 'x'.repeat(20_001);
    await page.say(long, { messageId: page.chat.messages[0].id });
    await until(() => expect(linesOf(page.chat.messages)).toEqual([...ASKED, `> ${long}`]));
    expect(page.chat.error.message).toContain('message_too_long');
  });
});

describe('an answer to the agent’s question', () => {
  const tools = [builtinTools.ask_user];
  const SURE = call('ask_user', { question: 'Shall I refund it?' });
  const delegating = {
    tools,
    agents: { clerk: { description: 'Asks' } },
    policy: [{ tool: 'delegate', decision: 'allow' }],
  };

  it.each([
    ['the agent', [], { tools }],
    ['a subagent', [call('delegate', { agent: 'clerk', task: 'Ask' })], delegating],
  ])('does not answer the next one of %s when it comes twice', async (_, first, options) => {
    const { as, runtime } = await shop([...first, QUESTION, SURE], options);
    await as('ada').post('/v1/chat', said('Help'));
    for (const more of [{}, {}, { trigger: 'regenerate-message' }]) {
      const { body } = await as('ada').post('/v1/chat', said('Yes', { id: 'n', ...more }));
      expect(body).toMatch(/Shall I refund it.*"asking"/s);
      expect(body).not.toContain('Which order?');
    }
    expect(await runtime.waiting()).toMatchObject([{ question: 'Shall I refund it?' }]);
    const { messages } = await as('ada').get('/v1/chat/one');
    expect(linesOf(messages)).toEqual(['> Help', 'Which order?', '> Yes', 'Shall I refund it?']);
    expect(messages[2].id).toBe('n');
  });
});

describe('Stop', () => {
  /** A message has missed the end of a turn, and no engine has begun the next. */
  async function betweenTurns(script) {
    const served = await shop(['Hello.', ...script], { policy: ALLOW }, { works: false });
    const { as, runtime } = served;
    await (await as('ada').open('/v1/chat', { body: said('Hi') })).body.cancel();
    await runtime.advance(SESSION);
    await runtime.aside(SESSION, { text: 'Refund 7', idempotencyKey: 'message.n' });
    return served;
  }

  it('ends the stream of a message that has no turn yet', async () => {
    const { as, runtime } = await betweenTurns([]);
    const stream = await as('ada').open('/v1/chat/one/stream');
    await as('ada').post('/v1/chat/one/stop');
    await runtime.advance(SESSION);
    expect(await stream.text()).toContain('"stopped"');
    expect((await as('ada').get('/v1/chat/one')).messages.at(-1).metadata.status).toBe('stopped');
  });

  it('cancels the turn that such a message begins at the same moment', async () => {
    const answer = held(REFUND);
    const { as, runtime, refunds } = await betweenTurns([answer.step, 'Refunded.']);
    const { cancel } = runtime;
    let advancing;
    vi.spyOn(runtime, 'cancel').mockImplementationOnce(async (...given) => {
      advancing = runtime.advance(SESSION);
      await answer.reached;
      return cancel(...given);
    });
    await as('ada').post('/v1/chat/one/stop');
    answer.release();
    await advancing;
    expect(refunds).toEqual([]);
  });

  it('waits for every message that is on its way', async () => {
    const { page, runtime } = await visit(() => held(REFUND).step(), { policy: ALLOW });
    const upload = held();
    meddle((_, { body }, send) =>
      body && !body.includes('Hello?') ? upload.step().then(send) : send(),
    );
    void page.say('Refund 7');
    await upload.reached;
    void page.say('Hello?');
    await until(() => expect(page.chat.messages.at(-1).metadata).toBeDefined());
    const stopping = page.chat.stop();
    // Time for a stop that did not wait to overtake the upload.
    await setTimeout(100);
    upload.release();
    await stopping;
    await until(async () =>
      expect(JSON.stringify(await runtime.events(SESSION))).toContain('Refund 7'),
    );
    expect((await runtime.status(SESSION)).status).toBe('failed');
  });

  it.each([
    ['the agent', [], ['pay']],
    ['a subagent', [call('delegate', { agent: 'clerk', task: 'Pay' })], []],
  ])('is not shown as done while a payment of %s may have happened', async (_, first, shown) => {
    const payment = held('Paid');
    const runtime = {
      tools: [failing({ execute: payment.step })],
      agents: { clerk: { description: 'Pays' } },
      policy: ['pay', 'delegate'].map((tool) => ({ tool, decision: 'allow' })),
    };
    const script = [...first, call('pay', {})];
    const { page, decide } = await visit(script, runtime, { customerTools: ['pay'] });
    void page.say('Pay');
    await payment.reached;
    await page.chat.stop();
    payment.release();
    await page.shows(['> Pay'], 'waiting');
    await decide('settle', { outcome: 'happened' });
    await page.shows(['> Pay', ...shown], 'stopped');
  });

  it('fails aloud if the server has not taken it', async () => {
    const { page } = await waiting([]);
    meddle((url, _, send) =>
      url.endsWith('/stop') ? new Response('Bad gateway', { status: 502 }) : send(),
    );
    await expect(page.chat.stop()).rejects.toThrow('Bad gateway');
    await page.shows(ASKED, 'waiting');
  });

  it('leaves a message that it held back before the next', async () => {
    const answer = held(REFUND);
    const served = await visit([answer.step, 'Nothing is paid.'], { policy: ALLOW });
    const { page, runtime, api } = served;
    void page.say('Refund 7');
    await answer.reached;
    void page.say('And 8');
    await until(async () => expect((await runtime.events(SESSION)).at(-1).text).toBe('And 8'));
    await page.chat.stop();
    await page.say('Forget it');
    expect(heard(served)).toMatch(/And 8.*Forget it/);
    for (const tab of [page, await openPage(api)])
      await tab.shows(['> Refund 7', '> And 8', '> Forget it', 'Nothing is paid.'], 'completed');
  });
});
