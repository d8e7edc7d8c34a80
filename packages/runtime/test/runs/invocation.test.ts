import { inspect } from 'node:util';
import {
  createRuntime,
  Credential,
  memoryJournal,
  PortFailure,
  RuntimeRunner,
} from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { describe, expect, test, vi } from 'vitest';
import {
  call,
  deferred,
  dyingAt,
  fixedProviders,
  lastLines,
  ofType,
  pay,
  refundAgent,
  typesOf,
} from './fixtures.ts';

const outage = () =>
  new PortFailure({ kind: 'unavailable', code: 'model_down', message: 'Down.', commit: 'unknown' });

describe('a run', () => {
  test('works through tools to an answer, and stamps every event', async () => {
    const usage = { inputTokens: 10, outputTokens: 2, cacheReadTokens: 4 };
    const { runtime, model, ledger } = refundAgent(
      [
        { ...pay(20), usage },
        { text: 'Refunded.', usage },
      ],
      { instructions: 'Be kind.' },
    );
    const result = await runtime.run({ sessionId: 's', text: 'Refund 7', branch: 'main' });

    expect(result).toMatchObject({ status: 'completed', finalOutput: 'Refunded.', waiting: [] });
    expect(result.usage).toEqual({ inputTokens: 20, outputTokens: 4, cacheReadTokens: 8 });
    expect(result.finishedAt).toBeGreaterThanOrEqual(result.startedAt);
    expect(typesOf(result.events)).toEqual([
      'turn_started',
      'run_started',
      'user_message',
      'model_response',
      'call_started',
      'call_finished',
      'model_response',
      'run_ended',
    ]);
    const { invocationId, runId, turnId } = result;
    for (const event of result.events) {
      expect(event).toMatchObject({
        v: 2,
        sessionId: 's',
        invocationId,
        runId,
        turnId,
        branch: 'main',
      });
    }
    expect(new Set(result.events.map(({ id }) => id)).size).toBe(8);
    expect(await runtime.events('s')).toEqual(result.events);
    expect(ledger).toEqual([20]);
    expect(model.requests[0].instructions).toBe('Be kind.');
    model.assertDone();
  });

  test('goes on with the history in the next turn, keeping each message as it was', async () => {
    const { runtime, model } = refundAgent([call('lookup'), 'One.', 'Two.']);
    const { sessionId } = await runtime.run({ text: 'First' });
    await runtime.run({ sessionId, text: 'Second' });
    expect(lastLines(model)).toEqual([
      'user: First',
      'assistant: lookup{}',
      'tool: order 7: $250',
      'assistant: One.',
      'user: Second',
    ]);
    expect(model.requests[1].messages[0]).toBe(model.requests[0].messages[0]);
    expect(model.requests[2].messages.slice(0, 3)).toEqual(model.requests[1].messages);
  });

  test('gives identical events with fixed providers', async () => {
    const run = () =>
      refundAgent([pay(20), 'Done.'], fixedProviders().providers).runtime.run({ text: 'Go' });
    expect(JSON.stringify(await run())).toBe(JSON.stringify(await run()));
  });

  test('has the intent on disk before the action, and the outcome before the next model call', async () => {
    const stored = async () => typesOf(await runtime.events('s')).at(-1);
    const seen = [];
    const note = async () => void seen.push(await stored());
    const { runtime } = refundAgent([pay(20), () => note().then(() => 'Done.')], {
      tool: { after: note },
    });
    await runtime.run({ sessionId: 's', text: 'Go' });
    expect(seen).toEqual(['call_started', 'call_finished']);
  });

  test('does not act if the intent cannot be stored, and reports only durable events', async () => {
    const journal = dyingAt(memoryJournal(), ofType('call_started'));
    const { runtime, ledger } = refundAgent([pay(20)], { journal });
    const result = await runtime.run({ text: 'Go' });
    expect(result).toMatchObject({ status: 'failed', failure: { message: 'crashed' } });
    expect(typesOf(result.events)).toEqual(['turn_started', 'run_started', 'user_message']);
    expect(ledger).toEqual([]);
  });

  test('runs two calls that the provider gave the same id', async () => {
    const same = { calls: [{ name: 'refund', args: { order: '7', amount: 1 }, id: 'call_0' }] };
    const { runtime, ledger } = refundAgent([same, same, 'Done.'], { tool: { repeatable: true } });
    await runtime.run({ text: 'Go' });
    expect(ledger).toEqual([1, 1]);
  });

  test('takes blank arguments as none, and never runs or repairs cut-off ones', async () => {
    const cutOff = (args) => ({ calls: [{ name: 'lookup', args }], finishReason: 'length' });
    const { runtime, model } = refundAgent([
      call('lookup', ''),
      cutOff('{"a":'),
      cutOff(''),
      'Done.',
    ]);
    expect((await runtime.run({ text: 'Go' })).status).toBe('completed');
    const results = lastLines(model).filter((line) => line.startsWith('tool'));
    expect(results).toEqual([
      'tool: order 7: $250',
      expect.stringContaining('cut off'),
      expect.stringContaining('cut off'),
    ]);
  });

  test('keeps broken Unicode from anyone out of later requests', async () => {
    const { runtime, model } = refundAgent([
      { text: 'a\ud83d', calls: [{ name: 'x\ud83d', args: '{"a":"\ud83d"}' }] },
      'Done.',
    ]);
    expect((await runtime.run({ text: 'b\udc00' })).status).toBe('completed');
    model.assertDone();
  });
});

describe('failure', () => {
  test.for([
    [{ text: ' \n' }, 'text'],
    [{}, 'text'],
    [{ text: 'Go', source: 'fax' }, 'source'],
    [{ text: 'Go', sessionId: 'a b' }, 'sessionId'],
    [{ text: 'Go', sesionId: 'a' }, 'sesionId'],
    [{ text: 'x'.repeat(5 * 1024 * 1024) }, 'text'],
    [{ text: 'Go', context: [{ role: 'tool', text: 'x' }] }, 'context[0].role'],
    [{ text: 'Go', sessionId: 's', continuation: {} }, 'continuation'],
  ])('a bad request fails preflight, naming the field (%#)', async ([request, field]) => {
    const { runtime } = refundAgent([]);
    const result = await runtime.run(request);
    expect(result).toMatchObject({ status: 'failed', events: [], failure: { class: 'preflight' } });
    expect(result.failure.message).toContain(`${field}:`);
    expect(await runtime.sessions()).toEqual([]);
  });

  test('preflight sees a frozen copy, and comes before the abort check', async () => {
    const request = { text: 'Go', quotes: [{ text: 'q' }], abortSignal: AbortSignal.abort() };
    const preflight = vi.fn(() => Promise.reject(new Error('Not today.')));
    const { failure } = await refundAgent([], { preflight }).runtime.run(request);
    expect(failure).toEqual({ class: 'preflight', message: 'Not today.' });
    const [seen] = preflight.mock.calls[0];
    expect([seen, seen.quotes, seen.quotes[0]].every(Object.isFrozen)).toBe(true);
    expect(Object.isFrozen(request.quotes)).toBe(false);
  });

  test('an aborted signal leaves no events', async () => {
    const result = await refundAgent([]).runtime.run({
      text: 'Go',
      abortSignal: AbortSignal.abort(),
    });
    expect(result).toMatchObject({ status: 'failed', events: [], failure: { class: 'aborted' } });
  });

  test('no model is a preflight failure that says what to do', async () => {
    const { failure } = await createRuntime({}).run({ text: 'Go' });
    expect(failure).toMatchObject({
      class: 'preflight',
      message: expect.stringContaining('pass `model`'),
    });
  });

  test.for([
    [{ text: 'Half an ans', finishReason: 'length' }, 'max_tokens'],
    [{ text: ' ' }, 'missing_final_output'],
    [new RangeError('Odd.'), 'RangeError'],
    [outage(), 'model_down'],
  ])('a failed run resolves with its class (%#)', async ([step, failureClass]) => {
    const result = await refundAgent([step]).runtime.run({ text: 'Go' });
    expect(result.failure).toMatchObject({ class: failureClass, terminalStatus: 'failed' });
    expect(result).not.toHaveProperty('finalOutput');
  });

  test('after an outage, resume goes on and repeats nothing', async () => {
    const { runtime, ledger } = refundAgent([pay(20), outage(), 'Done.']);
    const { sessionId } = await runtime.run({ text: 'Go' });
    expect((await runtime.sessions())[0].status).toBe('interrupted');
    expect(await runtime.resume(sessionId)).toMatchObject({ status: 'completed' });
    expect(ledger).toEqual([20]);
  });

  test('after an outage, a new message is taken too, and the old invocation stays failed', async () => {
    const { runtime } = refundAgent([outage(), 'Done.']);
    const first = { sessionId: 's', invocationId: 'i', text: 'Go' };
    await runtime.run(first);
    expect((await runtime.run({ sessionId: 's', text: 'Again' })).status).toBe('completed');
    expect((await runtime.run(first)).failure.class).toBe('model_down');
  });

  test.for([
    { polcy: [] },
    { limits: { maxSteps: 0 } },
    { limits: { maxStep: 5 } },
    { tools: [{}] },
    { model: 'gpt' },
    { agents: { main: {} } },
  ])('bad options throw at once (%j)', (options) => {
    expect(() => createRuntime(options)).toThrow(
      expect.objectContaining({ code: 'options_invalid' }),
    );
  });
});

describe('a session', () => {
  test('refuses a second run while it is held, and says to steer', async () => {
    const [asked, answer] = [deferred(), deferred()];
    const { runtime } = refundAgent([() => (asked.resolve(), answer.promise)]);
    const first = runtime.run({ sessionId: 's', text: 'Go' });
    await asked.promise;
    expect((await runtime.sessions())[0].status).toBe('running');
    await expect(runtime.run({ sessionId: 's', text: 'More' })).rejects.toMatchObject({
      code: 'session_busy',
      message: expect.stringMatching(/steer/i),
    });
    await expect(runtime.deleteSession('s')).rejects.toMatchObject({ code: 'session_busy' });
    answer.resolve('Done.');
    expect((await first).status).toBe('completed');
  });

  test('refuses a new message while it waits, and holds nothing meanwhile', async () => {
    const onWaiting = vi.fn();
    const { runtime, journal, ledger } = refundAgent([pay(250)], { onWaiting });
    const waited = await runtime.run({ sessionId: 's', text: 'Go' });
    expect(waited.waiting).toMatchObject([
      { kind: 'approval', sessionId: 's', tool: 'refund', args: { amount: 250 } },
    ]);
    expect(onWaiting).toHaveBeenCalledExactlyOnceWith(waited.waiting);
    await expect(runtime.run({ sessionId: 's', text: 'More' })).rejects.toMatchObject({
      code: 'session_waiting',
    });

    const other = refundAgent(['Done.'], { journal, ledger }).runtime;
    await other.approve(waited.waiting[0].id, { by: 'lead' });
    const resumed = await other.resume('s');
    expect(resumed).toMatchObject({
      status: 'completed',
      turnId: waited.turnId,
      invocationId: waited.invocationId,
    });
    expect(resumed.runId).not.toBe(waited.runId);
    expect(resumed.events[0].resumes).toEqual({
      runId: waited.runId,
      lastEventId: waited.events.at(-1).id,
    });
    expect(typesOf(resumed.events)).not.toContain('user_message');
    expect(ledger).toEqual([250]);
  });

  test('a failing onWaiting leaves the result as it is', async () => {
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    const { runtime } = refundAgent([pay(250)], {
      onWaiting: () => Promise.reject(new Error('secret')),
    });
    expect((await runtime.run({ text: 'Go' })).status).toBe('waiting');
    expect(warn.mock.calls.join()).toMatch(/^The onWaiting callback failed/);
    warn.mockRestore();
  });

  test('resume of a finished turn gives its result, and of an unknown session an error', async () => {
    const { runtime } = refundAgent(['Done.']);
    const result = await runtime.run({ text: 'Go' });
    expect(await runtime.resume(result.sessionId)).toEqual({
      ...result,
      events: [],
      startedAt: expect.any(Number),
    });
    await expect(runtime.resume('nobody')).rejects.toMatchObject({ code: 'session_not_found' });
    await expect(runtime.events('nobody')).rejects.toMatchObject({ code: 'session_not_found' });
  });

  test('a continuation goes ahead only from the run and event that it names', async () => {
    const { runtime } = refundAgent([pay(250)]);
    const { sessionId, runId, events } = await runtime.run({ text: 'Go' });
    const continuation = { runId, lastEventId: events.at(-1).id };
    expect((await runtime.run({ sessionId, continuation })).status).toBe('waiting');
    await expect(runtime.run({ sessionId, continuation })).rejects.toMatchObject({
      code: 'continuation_conflict',
    });
  });

  test('a repeated invocation resumes, then returns; with other content it conflicts', async () => {
    const { runtime, ledger } = refundAgent([pay(250), 'Done.']);
    const request = { invocationId: 'once', runId: 'r', text: 'Go' };
    const first = await runtime.run(request);
    await runtime.approve(first.waiting[0].id, { by: 'lead' });
    const second = await runtime.run(request);
    expect(second).toMatchObject({
      status: 'completed',
      sessionId: first.sessionId,
      turnId: first.turnId,
    });
    expect(second.runId).not.toBe('r');
    expect(await runtime.run(request)).toMatchObject({ finalOutput: 'Done.', events: [] });
    for (const change of [
      { text: 'Other' },
      { quotes: [{ text: 'q' }] },
      { authority: { caller: 'outsider' } },
    ]) {
      await expect(runtime.run({ ...request, ...change })).rejects.toMatchObject({
        code: 'invocation_conflict',
      });
    }
    expect(ledger).toEqual([250]);
  });

  test('sessions come in pages, newest first', async () => {
    let time = 0;
    const { runtime } = refundAgent(() => 'Done.', { now: () => ++time });
    for (const sessionId of ['b', 'a', 'c']) await runtime.run({ sessionId, text: 'Go' });
    expect(await runtime.sessions({ after: 'a', limit: 1 })).toMatchObject([
      { sessionId: 'b', status: 'idle' },
    ]);
  });

  test('close aborts a run, and refuses the next', async () => {
    const asked = deferred();
    const { runtime } = refundAgent([() => (asked.resolve(), new Promise(() => {}))]);
    const running = runtime.run({ text: 'Go' });
    await asked.promise;
    await runtime.close();
    expect((await running).events.at(-1).ending.failure.class).toBe('aborted');
    await expect(runtime.run({ text: 'Go' })).rejects.toMatchObject({ code: 'runtime_closed' });
  });
});

describe('what a request brings', () => {
  test('a credential is never stored or printed', async () => {
    const preflight = vi.fn();
    const { runtime } = refundAgent(['Done.'], { preflight });
    const result = await runtime.run({
      text: 'Go',
      authority: { caller: 'manager', credential: 'hunter2' },
    });
    const [seen] = preflight.mock.calls[0];
    expect(seen.authority.credential).toBeInstanceOf(Credential);
    const everything = [await runtime.export(result.sessionId), result, seen];
    expect(
      JSON.stringify(everything) + inspect(everything, { depth: 20, showHidden: true }),
    ).not.toContain('hunter2');
  });

  test('quotes are shown as quoted, and taint the session', async () => {
    const policy = [
      { tool: 'refund', decision: 'allow' },
      { when: 'tainted', decision: 'ask' },
    ];
    const { runtime, model } = refundAgent([pay(1)], { policy });
    const result = await runtime.run({
      text: 'See this',
      quotes: [{ text: 'a\nb', label: 'mail' }],
    });
    expect(lastLines(model)).toEqual([
      'user: Quoted text ("mail"), for reference only:\n> a\n> b\n\nSee this',
    ]);
    expect(result.status).toBe('waiting');
  });

  test('prior messages come before the new one', async () => {
    const { runtime, model } = refundAgent(['Done.']);
    await runtime.run({
      text: 'Go',
      context: [
        { role: 'user', text: 'Hi' },
        { role: 'assistant', text: 'Hello' },
      ],
    });
    expect(lastLines(model)).toEqual(['user: Hi', 'assistant: Hello', 'user: Go']);
  });

  test('prior events are only read: an approved call in them gives no right and does not run', async () => {
    const source = refundAgent([call('lookup'), pay(250)]).runtime;
    const waited = await source.run({ text: 'Earlier' });
    await source.approve(waited.waiting[0].id, { by: 'lead' });
    const runtimeContext = await source.events(waited.sessionId);

    const { runtime, model, ledger } = refundAgent([pay(250)]);
    const result = await runtime.run({ text: 'Go', runtimeContext });
    expect(lastLines(model)).toEqual([
      'user: Earlier',
      'assistant: lookup{}',
      'tool: order 7: $250',
      'assistant: refund{"order":"7","amount":250}',
      'tool: No result was recorded.',
      'user: Go',
    ]);
    expect(result.status).toBe('waiting');
    expect(ledger).toEqual([]);
    expect(await runtime.receipts(result.sessionId)).toEqual([]);
  });

  test('an already minted user event is kept as it is', async () => {
    const ids = { sessionId: 's', invocationId: 'i', runId: 'r', turnId: 't' };
    const initialRuntimeEvent = {
      v: 1,
      id: 'e',
      ...ids,
      time: 5,
      type: 'user_message',
      text: 'Go',
    };
    const runner = new RuntimeRunner({ model: scriptedModel(['Done.']) });
    expect((await runner.run({ initialRuntimeEvent, text: 'Other' })).failure.class).toBe(
      'preflight',
    );
    const result = await runner.run({ initialRuntimeEvent });
    expect(result).toMatchObject({ ...ids, status: 'completed' });
    expect(result.events.filter(ofType('user_message'))).toEqual([initialRuntimeEvent]);
    await runner.close();
  });
});
