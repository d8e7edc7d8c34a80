import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { expect, it, onTestFinished } from 'vitest';
import { PATIENTLY, project, serve, WRITE } from './project.ts';

const SECRET = 'c2VjcmV0'.repeat(4);

/** It has an address, at which nothing listens until it is brought up. */
async function downReceiver() {
  const events = [];
  const server = createServer(async (request, response) => {
    const event = new Webhook(SECRET).verify(await text(request), request.headers);
    events.push({ id: request.headers['webhook-id'], ...event });
    response.end();
  });
  const listen = (port) => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(0);
  const { port } = server.address();
  await once(server.close(), 'close');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${port}/hooks`, events, bringUp: () => listen(port) };
}

it('gives every event to a receiver that was down while the server was killed', async () => {
  const { url, events, bringUp } = await downReceiver();
  const webhook = `{ url: '${url}', secretEnv: HOOK, consoleUrl: 'https://gate.example/ops/' }`;
  const work = project({ 'tollgate.yaml': `server: { webhook: ${webhook} }` });
  work.env.HOOK = SECRET;
  const { flags } = await serve([WRITE, 'Done.']);
  async function started() {
    const server = work.start(['serve', '--port', '0', '--json', ...flags]);
    let log = '';
    server.child.stderr.on('data', (chunk) => (log += chunk));
    const { url: base, token } = JSON.parse((await once(server.child.stdout, 'data'))[0]);
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const ask = async (path, body?) =>
      (await fetch(base + path, { headers, body, method: body ? 'POST' : 'GET' })).json();
    const hasFailed = () => expect.poll(() => log, PATIENTLY).toContain('ECONNREFUSED');
    return { ...server, ask, hasFailed };
  }

  const first = await started();
  const execution = await first.ask('/v1/executions', '{"text":"Write"}');
  await first.hasFailed();
  const [request] = (await first.ask('/v1/requests')).items;
  first.child.kill('SIGKILL');
  expect((await first.ended).stderr).not.toContain(url);
  expect((await work.run('approve', request.id)).code).toBe(0);

  const second = await started();
  await second.hasFailed();
  const status = async () => (await second.ask(`/v1/executions/${execution.id}`)).status;
  await expect.poll(status, PATIENTLY).toBe('completed');
  await bringUp();
  await expect.poll(() => events.length, PATIENTLY).toBe(3);
  second.child.kill('SIGTERM');
  expect((await second.ended).code).toBe(0);

  const linkTo = (page, id) => `https://gate.example/ops/#/${page}/${encodeURIComponent(id)}`;
  const link = linkTo('sessions', execution.sessionId);
  expect(events).toMatchObject([
    { type: 'request.opened', data: { id: request.id, link: linkTo('requests', request.id) } },
    { type: 'request.closed', data: { id: request.id, how: 'approved', link } },
    { type: 'execution.ended', data: { id: execution.id, status: 'completed', link } },
  ]);
  expect(new Set(events.map(({ id }) => id)).size).toBe(3);
  expect(JSON.stringify(events)).not.toMatch(/out\.txt|Write|Done/);
});
