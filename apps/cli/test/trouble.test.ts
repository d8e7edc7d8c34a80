import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished, vi } from 'vitest';
import { project } from './project.ts';

function started(work, argv) {
  const { child, ended } = work.start(argv);
  let log = '';
  child.stderr.on('data', (data) => (log += data));
  async function stopAfter(pattern) {
    await vi.waitFor(() => expect(log).toMatch(pattern), 100_000);
    child.kill('SIGTERM');
    return (await ended).stderr;
  }
  return { child, stopAfter };
}

it('logs a retry in the server, and the last failure in the worker that goes on', async () => {
  const provider = createServer((_request, response) => response.writeHead(503).end('Overloaded'));
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void provider.close());
  const baseUrl = `http://127.0.0.1:${provider.address().port}/v1`;
  const settings = (retryFor) =>
    `model: { baseUrl: "${baseUrl}", name: down, maxRetries: 0 }\nserver: { retryFor: ${retryFor} }`;
  const work = project({ 'tollgate.yaml': settings('1h') });

  const server = started(work, ['serve', '--port', '0', '--json']);
  const { url, token } = JSON.parse((await once(server.child.stdout, 'data'))[0]);
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  await fetch(`${url}/v1/executions`, { method: 'POST', headers, body: '{"text":"Hi"}' });
  expect(await server.stopAfter(/"type":"run_retrying"/)).not.toMatch(/run_failed|Overloaded/);

  work.write('tollgate.yaml', settings(0));
  const last = /failed with provider_error, and is not tried again/;
  expect(await started(work, ['worker']).stopAfter(last)).not.toMatch(/tried again at|Overloaded/);
});

it.for(['10', 'soon', '-5m', '1M'])('refuses a retryFor of %s', async (given) => {
  const work = project({ 'tollgate.yaml': `server:\n  retryFor: ${given}` });
  const { code, stderr } = await work.run('policy', 'check');
  expect([code, stderr]).toEqual([2, expect.stringContaining(':2: server.retryFor: must be a')]);
});
