import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished, vi } from 'vitest';
import { call, project, serve } from './project.ts';

function started(work, argv) {
  const { child, ended } = work.start(argv);
  let log = '';
  child.stderr.on('data', (data) => (log += data));
  async function stopAfter(pattern, signal = 'SIGTERM') {
    await vi.waitFor(() => expect(log).toMatch(pattern), 100_000);
    child.kill(signal);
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

/** Once it has acted, no file of its process can grow, and the clock runs 100 times as fast. */
const FILLS_THE_DISK = `import { execFileSync } from 'node:child_process';
import { defineTool } from '@tollgate/toolset';
import { z } from 'zod';
function execute() {
  execFileSync('prlimit', ['--pid=' + process.pid, '--fsize=0:']);
  const now = performance.now.bind(performance);
  performance.now = () => 100 * now();
  return 'Paid';
}
export default defineTool({ name: 'pay', description: 'Pay', effect: 'external', input: z.object({}), execute });`;

it.for(['run', 'call'])(
  '%s says that an outcome waits, and Ctrl-C gives it up',
  async (command) => {
    const work = project({ 'tollgate.yaml': 'modules: [tools.mjs]', 'tools.mjs': FILLS_THE_DISK });
    const flags = command === 'run' ? (await serve([call('pay', {})])).flags : [];
    const { stopAfter } = started(work, [command, 'pay', '--allow', 'pay', ...flags]);
    const log = await stopAfter(/cannot be written \(disk_full\)/, 'SIGINT');
    expect(log).toMatch(/Ctrl-C gives it up.*ended in success, and that could not be stored/s);
  },
);
