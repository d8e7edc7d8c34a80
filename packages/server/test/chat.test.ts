import { hash } from 'node:crypto';
import { memoryJournal, PortFailure } from '@tollgate/runtime';
import {
  AbstractChat,
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  validateUIMessages,
} from 'ai';
import { describe, expect, it, vi } from 'vitest';
import { call, failing, held, PICTURE, REFUND, service, tokenOf, until } from './service.ts';

/** The user of these chats approves their own refunds. */
const ASK = { tool: 'refund', decision: 'ask', selfApproval: true };

/** The class behind `useChat`, with its state in plain fields where React's would be. */
function chatOn({ server }, caller = 'lead') {
  const state = {
    status: 'ready',
    error: undefined,
    messages: [],
    pushMessage: (message) => (state.messages = [...state.messages, message]),
    popMessage: () => (state.messages = state.messages.slice(0, -1)),
    replaceMessage: (index, message) =>
      (state.messages = state.messages.with(index, structuredClone(message))),
    snapshot: (value) => structuredClone(value),
  };
  const headers = { authorization: `Bearer ${tokenOf(caller)}` };
  return new (class extends AbstractChat {})({
    id: 'one',
    state,
    transport: new DefaultChatTransport({ api: `${server.url}/v1/chat`, headers }),
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
}

const shown = ({ lastMessage }) =>
  lastMessage.parts
    .filter(({ type }) => type !== 'step-start')
    .map((part) => part.text ?? `${part.toolName} ${part.state}`);

const settlesOn = (chat, parts) =>
  until(() => expect([chat.status, chat.error, shown(chat)]).toEqual(['ready', undefined, parts]));

function respond(chat, approved, reason?) {
  const { approval } = chat.lastMessage.parts.find(({ state }) => state === 'approval-requested');
  return chat.addToolApprovalResponse({ id: approval.id, approved, reason });
}

describe('the AI SDK’s client', () => {
  it.each(['here', 'in a worker'])('reads a run %s through an approval', async (where) => {
    const runtime = { journal: memoryJournal(), policy: [ASK] };
    const worker = await service(
      [{ text: 'I will refund it.', ...REFUND }, 'Refunded.', 'Welcome.'],
      { runtime },
    );
    const served =
      where === 'here'
        ? worker
        : await service([], { runtime, engine: worker.engine, works: false });
    const chat = chatOn(served);
    await chat.sendMessage({ text: 'Refund order 7' });
    await settlesOn(chat, ['I will refund it.', 'refund approval-requested']);
    expect(worker.refunds).toEqual([]);

    await respond(chat, true);
    await settlesOn(chat, ['I will refund it.', 'refund output-available', 'Refunded.']);
    expect(chat.lastMessage.parts.find(({ toolName }) => toolName)).toMatchObject({
      input: { order: '7', amount: 250 },
      output: 'Refunded 250',
    });
    const [{ governance }] = await served.runtime.receipts('@acme:chat-one');
    expect(governance.approvers).toMatchObject([{ id: 'lead', authenticated: true }]);

    await chat.sendMessage({ text: 'Thanks' });
    await settlesOn(chat, ['Welcome.']);
    expect(chat.messages).toHaveLength(4);
  });

  it('gets text in pieces as it is written', async () => {
    const answer = held({ reasoning: 'Let me see.', text: 'Hello there, and welcome.' });
    const { lead } = await service([answer.step]);
    const messages = [{ id: 'm', role: 'user', parts: [{ type: 'text', text: 'Hi' }] }];
    const response = await lead.open('/v1/chat', { body: { id: 'c', messages } });
    answer.release();
    const body = await response.text();
    expect(body.match(/text-delta/g).length).toBeGreaterThan(1);
    expect(body).toMatch(/reasoning-delta[^]*data: \[DONE\]\n\n$/);
  });

  it('answers two calls that are asked about in one step', async () => {
    const calls = [...REFUND.calls, { name: 'refund', args: { order: '8', amount: 9 } }];
    const served = await service([{ calls }, 'One of two.'], { runtime: { policy: [ASK] } });
    const chat = chatOn(served);
    await chat.sendMessage({ text: 'Both' });
    await respond(chat, true);
    await until(() => expect(shown(chat)).toContain('refund approval-requested'));
    await until(() => expect(chat.status).toBe('ready'));
    await respond(chat, false, 'Not this one');
    await settlesOn(chat, ['refund output-available', 'refund output-denied', 'One of two.']);
    expect(served.model.requests[1].messages.at(-1).text).toContain('Not this one');
  });

  it('denies a call that a colleague has approved, and that has not started', async () => {
    const served = await service([REFUND, 'Sorry.'], { works: false });
    const advance = () => served.runtime.advance('@acme:chat-one');
    vi.spyOn(served.engine, 'wake').mockImplementation(advance);
    const chat = chatOn(served);
    await chat.sendMessage({ text: 'Go' });
    const [{ id }] = await served.runtime.waiting();
    await served.runtime.approve(id, { by: 'colleague' });
    await respond(chat, false);
    await settlesOn(chat, ['refund output-denied', 'Sorry.']);
    expect(served.refunds).toEqual([]);
  });

  it('is told of a retry that did not run, since the first attempt had happened', async () => {
    const tools = [failing({ reconcile: () => ({ outcome: 'happened', result: 'Paid.' }) })];
    const runtime = { tools, policy: [{ tool: 'pay', decision: 'allow' }] };
    const chat = chatOn(await service([call('pay', {}), call('pay', {}), 'Done.'], { runtime }));
    await chat.sendMessage({ text: 'Go' });
    const [first, retry, note] = chat.lastMessage.parts.filter(({ type }) => type !== 'step-start');
    expect([first.state, retry.output]).toEqual(['output-error', 'Paid.']);
    expect(note).toMatchObject({
      type: 'data-already-happened',
      data: { toolCallId: retry.toolCallId, retryOf: first.toolCallId },
    });
  });

  it('approves a subagent’s call', async () => {
    const script = [call('delegate', { agent: 'clerk', task: 'Pay' }), REFUND, 'Paid.', 'Done.'];
    const runtime = {
      agents: { clerk: { description: 'Pays' } },
      policy: [{ tool: 'delegate', decision: 'allow' }, ASK],
    };
    const chat = chatOn(await service(script, { runtime }));
    await chat.sendMessage({ text: 'Go' });
    await respond(chat, true);
    await settlesOn(chat, ['delegate output-available', 'refund approval-responded', 'Done.']);
  });

  it('cannot approve without the role, and catches up once someone else has', async () => {
    const served = await service([REFUND, 'Refunded.']);
    const chat = chatOn(served, 'runner');
    await chat.sendMessage({ text: 'Go' });
    await respond(chat, true);
    await until(() => expect(chat.error?.message).toContain('role_required'));
    const [request] = (await served.lead.get('/v1/requests')).items;
    await served.lead.post(`/v1/requests/${request.id}/approve`);
    await chat.sendMessage();
    await settlesOn(chat, ['refund output-available', 'Refunded.']);
  });

  it('is asked again, and does not loop, while a second approver is needed', async () => {
    const policy = [{ ...ASK, approvers: 2 }];
    const served = await service([REFUND], { runtime: { policy } });
    const chat = chatOn(served);
    await chat.sendMessage({ text: 'Go' });
    await respond(chat, true);
    await settlesOn(chat, ['refund approval-requested']);
    expect((await served.runtime.waiting())[0].approvers).toHaveLength(1);
  });

  it('answers a message while it waits, and can approve after that, with a reason', async () => {
    const runtime = { policy: [ASK] };
    const served = await service([REFUND, 'Not yet.', 'Refunded.'], { runtime });
    const chat = chatOn(served);
    await chat.sendMessage({ text: 'Go' });
    await chat.sendMessage({ text: 'Any news?' });
    await settlesOn(chat, ['Not yet.', 'refund approval-requested']);
    await respond(chat, true, 'TICKET-7');
    await settlesOn(chat, ['Not yet.', 'refund output-available', 'Refunded.']);
    const [{ governance }] = await served.runtime.receipts('@acme:chat-one');
    expect(governance.answers).toMatchObject([{ reason: 'TICKET-7' }]);

    const { messages } = await served.lead.get('/v1/chat/one');
    await validateUIMessages({ messages });
    expect(messages.map((lastMessage) => shown({ lastMessage }))).toEqual([
      ['Go'],
      ['Any news?'],
      shown(chat),
    ]);
  });

  it.each([
    ['an open approval', undefined],
    ['an approved call', true],
    ['a denied call', false],
  ])('has in its history what the stream gave of %s', async (_, approved) => {
    const script = [{ reasoning: 'Hm.', text: 'I will.', ...REFUND }, 'So.'];
    const served = await service(script, { runtime: { policy: [ASK] } });
    const chat = chatOn(served);
    await chat.sendMessage({ text: 'Go' });
    if (approved !== undefined) {
      await respond(chat, approved);
      await until(() => expect(chat.lastMessage.metadata.status).toBe('completed'));
    }
    const { messages } = await served.lead.get('/v1/chat/one');
    await validateUIMessages({ messages });
    const gist = ({ id, role, parts, metadata }) => ({
      ...{ id, role, metadata },
      parts: parts
        .filter(({ type }) => type !== 'step-start')
        .map(({ type, text, state, input, output, approval }) => ({
          ...{ type, text, state, input, output },
          asks: state === 'approval-requested' && approval,
        })),
    });
    // A stream's bookmark stops one event short, so that the next poll gives the history.
    messages.at(-1).metadata.sequence--;
    expect(messages.map(gist)).toEqual(chat.messages.map(gist));
  });

  it('regenerates, edits and attaches', async () => {
    const served = await service(['First.', 'Second.', 'Third.']);
    const chat = chatOn(served);
    const url = `data:image/png;base64,${PICTURE.toString('base64')}`;
    await chat.sendMessage({ text: 'Hi', files: [{ type: 'file', mediaType: 'image/png', url }] });
    await chat.regenerate();
    await settlesOn(chat, ['Second.']);
    await chat.sendMessage({ text: 'Hello', messageId: chat.messages[0].id });
    await settlesOn(chat, ['Third.']);
    const histories = served.model.requests.map(({ messages }) => messages.map(({ text }) => text));
    expect(histories).toEqual([
      [expect.stringContaining('Hi')],
      [expect.stringContaining('Hi')],
      [expect.stringContaining('Hello')],
    ]);
    expect(
      (await served.runtime.events('@acme:chat-one')).flatMap(
        (event) => event.attachments ?? [],
      )[0],
    ).toMatchObject({ width: 1 });
  });

  it('hears of a failure, and can try again', async () => {
    const down = new PortFailure({
      kind: 'unavailable',
      code: 'overloaded',
      message: 'Down.',
      commit: 'not_committed',
    });
    const chat = chatOn(await service([down, 'Back.']));
    await chat.sendMessage({ text: 'Hi' });
    expect(chat.error.message).toBe('Down.');
    await chat.regenerate();
    await settlesOn(chat, ['Back.']);
  });
});

it('knows the messages of a chat whose keys are those of format 1', async () => {
  const served = await service(['First.', 'Second.']);
  const invocationId = hash('sha256', 'm').slice(0, 24);
  const authority = { caller: 'lead', tenant: 'acme' };
  await served.runtime.run({ sessionId: '@acme:chat-one', invocationId, text: 'Hi', authority });
  const chat = chatOn(served);
  chat.messages = [{ id: 'm', role: 'user', parts: [{ type: 'text', text: 'Hi' }] }];
  await chat.sendMessage({ text: 'Hello', messageId: 'm' });
  const { messages } = await served.lead.get('/v1/chat/one');
  expect(messages.flatMap((lastMessage) => shown({ lastMessage }))).toEqual(['Hello', 'Second.']);
  expect(served.model.requests[1].messages).toHaveLength(1);
});

it('shows the result of a call once a person has settled it', async () => {
  const tools = [failing({ timeoutMs: 10, execute: () => new Promise(() => {}) })];
  const runtime = { tools, policy: [{ tool: 'pay', decision: 'allow' }] };
  const served = await service([call('pay', {}), REFUND], { runtime });
  const chat = chatOn(served, 'runner');
  await chat.sendMessage({ text: 'Pay' });
  const { id } = chat.lastMessage.parts.find(({ type }) => type === 'data-request');
  await served.lead.post(`/v1/requests/${id}/settle`, { outcome: 'happened', result: 'Sent 5' });
  await chat.sendMessage();
  const part = chat.lastMessage.parts.find(({ toolName }) => toolName === 'pay');
  expect(part).toMatchObject({
    state: 'output-available',
    output: expect.stringContaining('Sent 5'),
  });
});
