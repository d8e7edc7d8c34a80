import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { compile } from '@tollgate/presets/programs';
import { expect, it, onTestFinished } from 'vitest';
import { clientOf, newFolder, until } from '../service.ts';

const ORDERS = Array.from({ length: 34 }, (_, order) => `order-${order}`);

it('keeps known outcomes while its files cannot grow, and is ready again by itself', async () => {
  const paying = [];
  const payments = createServer((_request, response) => paying.push(response));
  await once(payments.listen(0, '127.0.0.1'), 'listening');
  const args = [join(newFolder(), 'journal.db'), `http://127.0.0.1:${payments.address().port}`];
  const program = await compile(new URL('full-disk-child.ts', import.meta.url));
  const child = fork(program, args, { silent: true, execArgv: [] });
  const exited = once(child, 'exit');
  onTestFinished(() => (child.kill('SIGKILL'), payments.close(), exited));
  let log = '';
  child.stderr.on('data', (data) => (log += data));
  const [{ url, token }] = await once(child, 'message');
  const client = clientOf(url, token);
  const limitFiles = (bytes) =>
    execFileSync('prlimit', [`--pid=${child.pid}`, `--fsize=${bytes}:`]);
  const refund = (order) =>
    client.post('/v1/calls', { tool: 'refund', args: { order }, sessionId: order });
  const isReady = (status) =>
    until(async () => expect((await client.send('/readyz')).status).toBe(status));

  await isReady(200);
  const replies = Promise.all(ORDERS.map(refund));
  await until(() => expect(paying).toHaveLength(ORDERS.length));
  limitFiles(0);
  for (const response of paying) response.end('Paid');
  await until(() => expect(log.match(/"outcome_waiting"/g)).toHaveLength(ORDERS.length));
  await isReady(503);
  expect(await refund('another')).toMatchObject({ status: 503, code: 'disk_full' });
  expect((await client.send('/livez')).status).toBe(200);
  expect(await client.get('/metrics')).toMatch(/store_readable 1$.*store_writable 0$/ms);

  limitFiles('unlimited');
  expect((await replies).map(({ body }) => body.status)).toEqual(ORDERS.map(() => 'success'));
  await isReady(200);
  expect((await client.get('/v1/calls?status=success')).items).toHaveLength(ORDERS.length);
  expect((await client.get('/v1/requests')).items).toEqual([]);
  expect(paying).toHaveLength(ORDERS.length);
  await until(() =>
    expect(log.match(/"store_(un)?writable"/g)).toEqual(['"store_unwritable"', '"store_writable"']),
  );
});
