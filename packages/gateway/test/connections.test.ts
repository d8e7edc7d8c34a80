import { once } from 'node:events';
import { request as send } from 'node:http';
import { connect } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROUTES } from '@tollgate/adapter-infra/internal';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from './faulty-proxy.ts';
import { testGateway } from './harness.ts';
import { wireTo } from './wire.ts';

const CHAT = JSON.stringify({ model: 'fast', stream: true, messages: [] });

/** A model call whose body the test writes, before a provider that streams what the test says. */
async function openCall({ provide, headers } = {}) {
  const provider = await serve((_request, response) =>
    provide(response.writeHead(200, { 'content-type': 'text/event-stream' })),
  );
  const gateway = await testGateway({
    change({ models, limits }) {
      models.fast.baseUrl = provider.url;
      limits.maxBodyBytes = 1024;
    },
  });
  const { tokens, leaseId } = await wireTo(gateway.url).lease();
  const authorization = `Bearer ${tokens[ROUTES.chat.access]}`;
  const request = send(gateway.url + ROUTES.chat.path, {
    method: 'POST',
    headers: { authorization, 'content-type': 'application/json', ...headers },
  });
  onTestFinished(() => void request.destroy());
  const answered = once(request, 'response').then(([response]) => response);
  return { ...gateway, leaseId, request, answered };
}

test.for([
  ['is declared too large', { 'content-length': 2000 }, '{', 413],
  ['grows too large', {}, ' '.repeat(2000), 413],
  ["is a stranger's", { authorization: 'Bearer wrong' }, '{', 401],
])('a body that %s is refused before its end', async ([, headers, start, status]) => {
  const { request, answered } = await openCall({ headers });
  request.write(start);
  expect((await answered).statusCode).toBe(status);
});

test('a body that is not UTF-8 is refused, and not mended', async () => {
  const { request, answered } = await openCall();
  request.end(Buffer.from(CHAT.replace('[]', '[{"role":"user","content":"é"}]'), 'latin1'));
  expect(await json(await answered)).toMatchObject({ error: { code: 'INVALID_REQUEST' } });
});

test('a stream that breaks at the provider breaks for the client too', async () => {
  const { request, answered, records } = await openCall({
    provide: (response) => response.write('data: {', () => response.destroy()),
  });
  request.end(CHAT);
  await expect(answered.then(text)).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect(records.audit().at(-1)).toMatchObject({ action: 'chat', outcome: 'stream_incomplete' });
});

test('a client that stops reading holds its provider back, and can still be revoked', async () => {
  const piece = Buffer.alloc(2 ** 20, 'x');
  let sentMiB = 0;
  let dropped;
  const { request, answered, records, leaseId } = await openCall({
    provide(response) {
      dropped = once(response, 'close');
      const next = () => void (++sentMiB < 200 && response.write(piece));
      response.on('drain', next);
      next();
    },
  });
  request.end(CHAT);
  const response = await answered;
  for (let before = 0; before < sentMiB; await sleep(300)) before = sentMiB;
  expect(sentMiB).toBeLessThan(100);

  records.revoke(leaseId, { by: 'oncall' });
  await dropped;
  await expect(text(response)).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect(records.audit().at(-1)).toMatchObject({ action: 'chat', outcome: 'FORBIDDEN' });
});

test('a probe that names no host is answered', async () => {
  const socket = connect(new URL((await testGateway()).url).port, '127.0.0.1');
  socket.write('GET /health/live HTTP/1.0\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 200 .*\{"status":"ok"\}$/s);
});
