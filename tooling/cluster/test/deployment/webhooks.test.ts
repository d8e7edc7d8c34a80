import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { query } from '../../src/index.ts';
import { url } from '../journals.ts';
import { clientOf } from './client.ts';
import { deploy, WEBHOOK_SECRET } from './deployment.ts';

const ORDERS = 20;

test('two servers share what a receiver has missed while a third was killed', async () => {
  const events = [];
  let isDown = true;
  const receiver = createServer(async (request, response) => {
    const event = new Webhook(WEBHOOK_SECRET).verify(await text(request), request.headers);
    if (!isDown) events.push(event);
    response.writeHead(isDown ? 503 : 204).end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void receiver.close());
  const { config, name, server } = await deploy({ postgres: url });
  const webhook = `{ url: 'http://127.0.0.1:${receiver.address().port}', secretEnv: WEBHOOK_SECRET }`;
  const settings = readFileSync(config, 'utf8');
  writeFileSync(config, settings.replace('server:', `server:\n  webhook: ${webhook}`));
  const queued = async () => (await query(url, `SELECT id FROM ${name}.outbox`)).length;

  const killed = await server();
  const before = clientOf([killed]);
  await Promise.all(Array.from({ length: ORDERS }, (_, order) => before.submit(order, 500)));
  const open = async () => (await before.call('/v1/requests')).items;
  await expect.poll(open).toHaveLength(ORDERS);
  const requests = await open();
  await killed.says(/answered HTTP 503/);
  await killed.stop();

  const after = clientOf(await Promise.all([server(), server()]));
  for (const request of requests) await after.answer(request, 'deny');
  await expect.poll(queued).toBe(3 * ORDERS);
  isDown = false;
  await expect.poll(queued).toBe(0);

  for (const { sessionId } of requests) {
    const own = events.filter(({ data }) => data.sessionId === sessionId).map(({ type }) => type);
    expect(own).toEqual(['request.opened', 'request.closed', 'execution.ended']);
  }
  expect(events).toHaveLength(3 * ORDERS);
});
