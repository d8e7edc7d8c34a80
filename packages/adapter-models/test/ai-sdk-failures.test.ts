import { once } from 'node:events';
import { inspect } from 'node:util';
import { PortFailure } from '@tollgate/ports';
import { scriptedModel } from '@tollgate/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { fromAiSdk } from '../src/index.ts';
import { bridged, claude, claudeEvents, DONE, events, KEY, MODELS, says } from './ai-sdk.ts';
import { ask, event, failureOf, raw, SSE, status } from './provider.ts';

const error = (code, message, more) =>
  status(code, { type: 'error', error: { type: 'error', message, ...more } });
const begun = claudeEvents([says('Hal')]).slice(0, 3);
const GARBAGE = 'data: {"type\n\n';
const stalls = (response) => response.writeHead(200, SSE).write(begun.map(event).join(''));

describe.each(Object.keys(MODELS))('%s', (api) => {
  it.each([
    ['api_key_rejected', error(401, `Incorrect key: ${KEY}`)],
    ['access_denied', error(403, `${KEY} may not`)],
    ['model_not_found', error(404, 'model: claude-9', { type: 'not_found_error' })],
    ['context_overflow', error(400, 'prompt is too long: 210000 tokens > 200000 maximum')],
    ['context_overflow', error(400, 'The input token count (9) exceeds the maximum allowed (8).')],
    ['context_overflow', error(400, 'Your input exceeds the context window of this model.')],
    ['quota_exceeded', error(400, 'Your credit balance is too low')],
    ['request_rejected', error(400, `bad\nheader ${KEY}`)],
    ['rate_limited', error(429, 'Slow down')],
    ['provider_error', status(529, '<html>Overloaded</html>')],
    ['response_not_a_stream', status(200, '<html></html>', { 'content-type': 'text/html' })],
    ['stream_incomplete', raw('')],
    // Anthropic's package does not say why it could not read a first event.
    [api.startsWith('anthropic') ? 'provider_error' : 'stream_malformed', raw(GARBAGE)],
    ['connection_lost', (response) => response.destroy()],
  ])('fails with %s, in one sentence that holds no key', async (code, reply) => {
    const { model, requests } = await bridged(api, reply);
    const failure = await failureOf(model());
    expect(failure).toBeInstanceOf(PortFailure);
    expect(failure).toMatchObject({ code, message: expect.stringMatching(/^\P{C}{1,500}\.$/u) });
    expect(inspect(failure, { depth: 9 })).not.toContain(KEY);
    expect(requests).toHaveLength(1);
  });

  it('retries in one layer', async () => {
    const busy = status(429, {}, { 'retry-after': '0' });
    const { model, requests } = await bridged(api, busy, busy, DONE[api]);
    expect((await ask(model({ maxRetries: 2 }))).parts).toMatchObject([{ text: 'Done' }]);
    expect(requests).toHaveLength(3);
  });
});

it('names a server that refuses the connection', async () => {
  const { model, server, port } = await bridged('anthropic');
  await once(server.close(), 'close');
  expect(await failureOf(model())).toMatchObject({
    code: 'connection_refused',
    commit: 'not_committed',
    message: expect.stringContaining(`http://127.0.0.1:${port} was refused`),
  });
});

it('sends nothing when the key is missing or unusable, and does not print it', async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', undefined);
  onTestFinished(() => vi.unstubAllEnvs());
  const { baseUrl: baseURL, requests } = await bridged('anthropic', DONE.anthropic);
  const missing = await failureOf(fromAiSdk(MODELS.anthropic({ baseURL })));
  const broken = await failureOf(fromAiSdk(MODELS.anthropic({ baseURL, apiKey: `${KEY}\nx` })));
  expect([missing.code, broken.code]).toEqual(['api_key_rejected', 'request_rejected']);
  expect(inspect(broken)).not.toContain(KEY);
  expect(requests).toEqual([]);
});

it('hides what looks like a key when a wrapper hides the real one', async () => {
  const words = 'messages.1.content.0.text: no sk-test-0123456789abcdefghij';
  const inner = (await bridged('anthropic', error(400, words))).sdkModel();
  const { specificationVersion, provider, modelId } = inner;
  const doStream = (options) => inner.doStream(options);
  const failure = await failureOf(fromAiSdk({ specificationVersion, provider, modelId, doStream }));
  expect(failure.message).toContain('"messages.1.content.0.text: no [redacted]"');
});

it("explains options that the provider's package refuses", async () => {
  const { model } = await bridged('anthropic', DONE.anthropic);
  expect(await failureOf(model({ providerOptions: { anthropic: { thinking: 1 } } }))).toMatchObject(
    {
      code: 'request_rejected',
      message: expect.stringContaining('invalid anthropic provider options'),
    },
  );
});

it.each([
  [
    'an error',
    events(...begun, { type: 'error', error: { type: 'overloaded_error', message: 'Busy' } }),
  ],
  ['garbage', raw(begun.map(event).join('') + GARBAGE)],
  ['an early end', events(...begun)],
  ['a broken connection', (response) => (stalls(response), response.socket.end())],
])('discards the streamed text after %s, and falls back', async (_cause, reply) => {
  const { model } = await bridged('anthropic', reply);
  const deltas = [];
  const response = await ask(model({ fallback: scriptedModel(['A']) }), {
    onDelta: (delta) => deltas.push(delta.text ?? delta.type),
  });
  expect(response.model).toBe('scripted');
  expect(deltas).toEqual(['Hal', 'response_reset', 'A']);
});

describe('limits', () => {
  const pings = (response) => {
    stalls(response);
    const timer = setInterval(() => response.write(event({ type: 'ping' })), 20);
    response.on('close', () => clearInterval(timer));
  };

  it.each([
    ['request_inactivity_timeout', () => {}, { inactivityTimeoutMs: 1500 }],
    ['llm_stream_inactivity_timeout', pings, { inactivityTimeoutMs: 1500 }],
    ['request_timeout', stalls, { requestTimeoutMs: 1500 }],
    ['response_too_large', stalls, { maxResponseBytes: 200 }],
  ])('end an attempt with %s, and hang up', async (code, reply, options) => {
    let closed;
    const { model } = await bridged('anthropic', (response) => {
      closed = once(response, 'close');
      reply(response);
    });
    expect(await failureOf(model(options))).toMatchObject({ code });
    await closed;
  });

  it('hold for a provider that ignores its abort signal', async () => {
    const doStream = () => new Promise(() => {});
    const model = fromAiSdk({ specificationVersion: 'v4', provider: 'a', modelId: 'm', doStream });
    expect(await failureOf(model, { deadline: Date.now() + 50 })).toMatchObject({
      code: 'TIMEOUT',
    });
  });

  it.each(['cancel', 'close'])('let no delta through after a %s', async (how) => {
    const session = (await bridged('anthropic', claude([says('a'), says('b')]))).model();
    const controller = new AbortController();
    const onDelta = vi.fn(() => (how === 'cancel' ? controller.abort() : session.close()));
    const failure = await failureOf(session, { signal: controller.signal, onDelta });
    expect(failure.code).toBe('CANCELED');
    expect(onDelta).toHaveBeenCalledTimes(1);
  });
});
