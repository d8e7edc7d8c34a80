import { once } from 'node:events';
import { expect, it, vi } from 'vitest';
import { heldStep, project, serve, WRITE } from './project.ts';

async function started(work, flags) {
  const { child, ended } = work.start(['serve', '--port', '0', '--json', ...flags]);
  // Its output is being read already, so this only listens in.
  const [line] = await once(child.stdout, 'data');
  const { url, token } = JSON.parse(line);
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const request = (path, body?) =>
    fetch(url + path, { headers, body, method: body ? 'POST' : 'GET' });
  return { child, ended, request };
}

it('drains on SIGTERM, and goes on with the run when it is started again', async () => {
  const step = heldStep({ calls: [{ name: 'list_files', args: {} }] });
  const model = await serve([step.step, 'Done.']);
  const work = project();
  const first = await started(work, model.flags);
  const { id } = await (await first.request('/v1/executions', '{"text":"Look"}')).json();
  await step.reached;
  first.child.kill('SIGTERM');
  await vi.waitFor(async () => expect((await first.request('/readyz')).status).toBe(503), 60_000);
  step.release();
  expect((await first.ended).code).toBe(0);
  expect(model.requests).toHaveLength(1);

  const second = await started(work, model.flags);
  await (await second.request(`/v1/executions/${id}/events`)).text();
  expect(await (await second.request(`/v1/executions/${id}`)).json()).toMatchObject({
    finalOutput: 'Done.',
  });
  model.assertDone();
});

it('goes on after an answer from the command line, which says so', async () => {
  const work = project();
  const { request } = await started(work, (await serve([WRITE, 'Done.'])).flags);
  const { id } = await (await request('/v1/executions', '{"text":"Write"}')).json();
  const open = async () => (await (await request('/v1/requests')).json()).items;
  await vi.waitFor(async () => expect(await open()).toHaveLength(1), 60_000);
  const { stdout } = await work.run('approve', (await open())[0].id);
  expect(stdout).toMatch(/^Approved .*\nIts server goes on with it\.\n$/);
  await (await request(`/v1/executions/${id}/events`)).text();
  expect(work.has('out.txt')).toBe(true);
});

it('leaves a server’s session to the server', async () => {
  const model = await serve([]);
  const { code, stderr } = await project().run('run', 'Hi', '--session', '@acme:a', ...model.flags);
  expect(code).toBe(2);
  expect(stderr).toContain('tollgate serve');
});
