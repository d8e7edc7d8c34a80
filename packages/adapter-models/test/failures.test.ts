import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { openaiCompatible } from '../src/index.ts';
import { answer, ask, failureOf, provider, status, stream } from './provider.ts';

const error = (code, fields, headers) => status(code, { error: fields }, headers);
const saying = (code, message) => error(code, { message });

describe('a failure that no retry mends', () => {
  // prettier-ignore
  it.each([
    ['api_key_rejected', 'set a valid one', saying(401, 'No')],
    ['api_key_rejected', 'set a valid one', status(400, [{ error: { message: 'API key not valid.' } }])],
    ['access_denied', 'may use small', saying(403, 'No')],
    ['model_not_found', "check the model's name", error(404, 'model "small" not found')],
    ['model_not_found', "check the model's name", saying(400, 'Invalid model: small')],
    ['endpoint_not_found', 'ends in /v1', status(404, '404 page not found')],
    ['endpoint_redirected', 'final address', status(308, '', { location: '/v2' })],
    ['response_not_a_stream', 'ends in /v1', status(200, '<html></html>')],
    ['quota_exceeded', 'add credit', error(429, { code: 'insufficient_quota' })],
    ['quota_exceeded', 'add credit', error(429, { code: 'project_spend_limit_exceeded' })],
    ['quota_exceeded', 'add credit', saying(400, 'Your credit balance is too low')],
    ['rate_limited', 'wait 48 hours', error(429, {}, { 'retry-after': '172800' })],
    ['context_overflow', 'shorten it', error(400, { code: 'context_length_exceeded' })],
    ['context_overflow', 'shorten it', saying(500, 'the request exceeds the available context size')],
    ['context_overflow', 'shorten it', error(400, { metadata: { raw: 'prompt is too long' } })],
    ['context_overflow', 'shorten it', stream({ error: { message: 'maximum context length is 8' } })],
    ['request_rejected', '"bad top_k"', status(422, { detail: 'bad top_k' })],
    ['request_rejected', '"a [2J b', saying(400, `a\u001b[2J\nb${'c'.repeat(5_000)}`)],
  ])('is %s, in one line that says "%s"', async (code, advice, reply) => {
    const { model, requests } = await provider(reply);
    const failure = await failureOf(model({ maxRetries: 2 }));
    expect(failure).toMatchObject({ code, retryable: false, message: expect.stringContaining(advice) });
    expect(failure.message).toMatch(/^\P{C}{1,500}\.$/u);
    expect(requests).toHaveLength(1);
  });
});

it.each([
  ['provider_error', saying(200, 'Overloaded')],
  ['rate_limited', saying(429, 'You exceeded your current quota of requests per minute')],
  ['provider_error', (response) => response.writeHead(502).write('x'.repeat(100_000))],
])('takes a passing fault for a retryable %s', async (code, reply) => {
  expect(await failureOf((await provider(reply)).model())).toMatchObject({ code, retryable: true });
});

it('says to start the server when the connection is refused', async () => {
  const { server, model, baseUrl } = await provider();
  server.close();
  expect(await failureOf(model({ maxRetries: 2 }))).toMatchObject({
    code: 'connection_refused',
    commit: 'not_committed',
    message: `The connection to ${baseUrl} was refused: start the model server, or check the base URL.`,
  });
});

it('says so when an https URL names a plain server', async () => {
  const { model, port } = await provider();
  const failure = await failureOf(model({ baseUrl: `https://127.0.0.1:${port}/v1` }));
  expect(failure.code).toBe('tls_failed');
});

describe('secrets', () => {
  it.each([
    ['a key', { apiKey: 'sk-"SECRET"/+1' }],
    ['a header', { headers: { 'X-Key': 'Token a-SECRET' } }],
    ['a query', { query: '?key=my%20SECRET+1&SECRET2' }],
    ['credentials', { user: 'SECRET:p%40SECRET@' }],
  ])('in %s are sent, and never shown even if echoed', async (_title, given) => {
    const { user = '', query = '', ...options } = given;
    let sent;
    const echo = (response, { url, headers }) => {
      const token = (headers['x-key'] ?? headers.authorization ?? '').split(' ')[1] ?? '';
      sent = [
        url,
        decodeURIComponent(url),
        token,
        encodeURIComponent(token),
        JSON.stringify(token),
      ];
      if (user) sent.push(atob(token));
      saying(400, sent.join(' '))(response);
    };
    const { model, port } = await provider(echo, answer('Hi'));
    const session = model({ baseUrl: `http://${user}127.0.0.1:${port}/v1${query}`, ...options });
    const shown = [await failureOf(session), await ask(session), session];
    expect(sent.join()).toContain('SECRET');
    expect(shown[0].message).toContain('[redacted]');
    expect(inspect(shown, { depth: null, showHidden: true })).not.toMatch(/SECRET|U0VDUkVU/);
  });

  it('that are a single letter leave other words whole', async () => {
    const { model } = await provider(saying(400, 'max_tokens with key x'));
    const { message } = await failureOf(model({ apiKey: 'x' }));
    expect(message).toContain('max_tokens with key [redacted]');
  });
});

it.each([
  ['baseUrl must be an http', { baseUrl: 'localhost:11434/SECRET' }],
  ['baseUrl must be an http', { baseUrl: undefined }],
  ['model must name a model', { model: ' ' }],
  ['apiKey must be one line', { apiKey: 'SECRET\nmore' }],
  ['not both', { apiKey: 'SECRET', baseUrl: 'http://a:SECRET@127.0.0.1' }],
  ['headers must be one line', { headers: { a: 'SECRET\r\nb: c' } }],
  ['headers must have valid names', { headers: { 'Bearer SECRET': '' } }],
  ['headers must have valid names', { headers: { 'Content-Length': '1' } }],
  ['parameters must not set', { parameters: { stream: false } }],
  ['maxRetries must be a whole number', { maxRetries: -1 }],
  ['requestTimeoutMs must be a whole number', { requestTimeoutMs: Infinity }],
  ['fallback must be a model', { fallback: 'small' }],
  ['temperature is not an option', { temperature: 0 }],
])('refuses bad options at once: %s', (problem, options) => {
  const create = () => openaiCompatible({ baseUrl: 'http://127.0.0.1', model: 'm', ...options });
  expect(create).toThrow(problem);
  expect(create).toThrow(
    expect.objectContaining({
      code: 'model_options_invalid',
      message: expect.not.stringContaining('SECRET'),
    }),
  );
});
