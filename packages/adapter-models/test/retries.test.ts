import { getEventListeners, once } from 'node:events';
import { scriptedModel } from '@tollgate/testing';
import { describe, expect, it } from 'vitest';
import {
  answer,
  ask,
  chunk,
  event,
  failureOf,
  provider,
  raw,
  SSE,
  status,
  stream,
} from './provider.ts';

const AT_ONCE = { 'retry-after': '0' };
const partial = event(chunk({ content: 'Ha', tool_calls: [{ id: 'a', function: { name: 'f' } }] }));
const silence = () => {};
const repeating = (text) => (response) => {
  response.writeHead(200, SSE).write(text);
  const timer = setInterval(() => response.write(text), 10);
  response.on('close', () => clearInterval(timer));
};

describe('retries', () => {
  it.each([408, 409, 429, 500, 503, 529])('follow status %i, up to the limit', async (code) => {
    const { model, requests } = await provider(status(code, '', AT_ONCE));
    expect(await failureOf(model({ maxRetries: 2 }))).toMatchObject({ retryable: true });
    expect(requests).toHaveLength(3);
  });

  it.each([
    ['ends with no finish reason', raw(`${partial}data: [DONE]\n\n`)],
    ['carries an error', raw(partial + event({ error: { message: 'Overloaded' } }))],
    ['carries an error event', raw(`${partial}event: error\ndata: Overloaded\n\n`)],
    ['finishes with an error', raw(partial + event(chunk({}, 'error')))],
    ['turns to garbage', raw(`${partial}data: {"cho\n\n`)],
    ['breaks', (response) => response.writeHead(200, SSE).write(partial, () => response.destroy())],
  ])('drop what was streamed when a response %s', async (_title, reply) => {
    const { model } = await provider(reply, answer('Hi'));
    const deltas = [];
    const onDelta = (delta) => deltas.push(delta.text ?? delta.type);
    const { parts } = await ask(model({ maxRetries: 1 }), { onDelta });
    expect(parts).toEqual([{ type: 'text', text: 'Hi' }]);
    expect(deltas).toEqual(['Ha', 'response_reset', 'Hi']);
  });

  it.each([
    ['seconds', () => '1'],
    ['a date', () => new Date(Date.now() + 2_000).toUTCString()],
  ])('wait for a Retry-After in %s', async (_title, header) => {
    const limited = (response) => status(429, '', { 'retry-after': header() })(response);
    const { model, requests } = await provider(limited, answer('Hi'));
    const deltas = [];
    await ask(model({ maxRetries: 1 }), { onDelta: (delta) => deltas.push(delta.type) });
    expect(requests[1].at - requests[0].at).toBeGreaterThan(900);
    expect(deltas).toEqual(['text_delta']);
  });

  it('are not begun when the wait would pass the deadline', async () => {
    const { model, requests } = await provider(status(429, '', { 'retry-after': '50' }));
    const failure = await failureOf(model({ maxRetries: 2 }), { deadline: Date.now() + 40_000 });
    expect(failure.code).toBe('rate_limited');
    expect(requests).toHaveLength(1);
  });

  it('stop waiting on a cancel', async () => {
    const controller = new AbortController();
    const { model, requests } = await provider((response) => {
      status(429, '', { 'retry-after': '50' })(response);
      setTimeout(() => controller.abort(), 100);
    });
    const failure = await failureOf(model({ maxRetries: 2 }), { signal: controller.signal });
    expect(failure.code).toBe('CANCELED');
    expect(requests).toHaveLength(1);
  });
});

describe('a fallback', () => {
  it('answers under its own name once the retries are used up', async () => {
    const { model, requests } = await provider(status(503, '', AT_ONCE), raw(partial));
    const fallback = scriptedModel(['!'], { name: 'spare' });
    const deltas = [];
    const onDelta = (delta) => deltas.push(delta.text ?? delta.type);
    expect((await ask(model({ maxRetries: 1, fallback }), { onDelta })).model).toBe('spare');
    expect(requests).toHaveLength(2);
    expect(deltas).toEqual(['Ha', 'response_reset', '!']);
  });

  it('answers when the quota is used up, but hides no wrong key or overflow', async () => {
    const { model } = await provider(status(402, ''), status(401, ''), status(413, ''));
    const session = model({ fallback: scriptedModel(() => 'Hi') });
    expect((await ask(session)).model).toBe('scripted');
    expect((await failureOf(session)).code).toBe('api_key_rejected');
    expect((await failureOf(session)).code).toBe('context_overflow');
  });

  it('is closed with its model', async () => {
    let closed = false;
    const fallback = { ...scriptedModel([]), close: async () => void (closed = true) };
    await (await provider(silence)).model({ fallback }).close();
    expect(closed).toBe(true);
  });
});

describe('limits', () => {
  const token = event(chunk({ content: 'a' }));

  it.each([
    ['request_inactivity_timeout', silence, { inactivityTimeoutMs: 100 }],
    ['llm_stream_inactivity_timeout', repeating(': keepalive\n\n'), { inactivityTimeoutMs: 1_000 }],
    ['request_timeout', repeating(token), { inactivityTimeoutMs: 1_000, requestTimeoutMs: 1_500 }],
    ['response_too_large', repeating('x'.repeat(1_000)), { maxResponseBytes: 4_000 }],
  ])('end a response with %s', async (code, reply, options) => {
    expect((await failureOf((await provider(reply)).model(options))).code).toBe(code);
  });

  it("end at the operation's deadline, with no retry or fallback", async () => {
    const fallback = scriptedModel([]);
    const session = (await provider(silence)).model({ maxRetries: 2, fallback });
    expect((await failureOf(session, { deadline: Date.now() + 100 })).code).toBe('TIMEOUT');
    fallback.assertDone();
  });
});

describe('a cancel', () => {
  it('hangs up, and no delta follows it', async () => {
    let closed;
    const { model } = await provider((response) => {
      closed = once(response, 'close');
      response.writeHead(200, SSE).write(partial + partial);
    });
    const controller = new AbortController();
    const deltas = [];
    const onDelta = (delta) => controller.abort(deltas.push(delta));
    const failure = await failureOf(model({ maxRetries: 2 }), {
      signal: controller.signal,
      onDelta,
    });
    expect(failure).toMatchObject({ kind: 'canceled', code: 'CANCELED' });
    expect(deltas).toHaveLength(1);
    await closed;
  });

  it('that came first sends nothing', async () => {
    const { model, requests } = await provider(answer('Hi'));
    expect((await failureOf(model(), { signal: AbortSignal.abort() })).code).toBe('CANCELED');
    expect(requests).toEqual([]);
  });

  it('is what closing does to an open request', async () => {
    const { model, requests } = await provider(() => session.close());
    const session = model({ maxRetries: 2 });
    expect((await failureOf(session)).code).toBe('CANCELED');
    expect(requests).toHaveLength(1);
  });

  it('is no longer listened for after a request', async () => {
    const { model } = await provider(status(500, '', AT_ONCE), stream(chunk({}, 'stop')));
    const { signal } = new AbortController();
    await ask(model({ maxRetries: 1 }), { signal });
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});
