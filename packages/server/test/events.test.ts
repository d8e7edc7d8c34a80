import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { get } from 'node:http';
import { connect } from 'node:net';
import { memoryJournal, PortFailure } from '@tollgate/runtime';
import { describe, expect, it, onTestFinished } from 'vitest';
import { allFrames, framesOf, held, REFUND, service, tokenOf, until } from './service.ts';

const eventsOf = (client, id, after?, signal?) =>
  client.open(`/v1/executions/${id}/events`, {
    headers: after && { 'last-event-id': after },
    signal,
  });
const idsOf = (frames) => frames.flatMap(({ id }) => id ?? []);
const openStreams = async (client) =>
  Number(/^tollgate_open_streams (\d+)/m.exec(await client.get('/metrics'))[1]);

describe('an execution’s events', () => {
  it('stream with deltas, and end with it', async () => {
    const answer = held('Hello there, and welcome.');
    const { lead, runtime } = await service([answer.step]);
    const { id, sessionId } = (await lead.post('/v1/executions', { text: 'Hi' })).body;
    const response = await eventsOf(lead, id);
    answer.release();
    const frames = await allFrames(response);
    const deltas = frames.filter(({ event }) => event.type === 'text_delta');
    expect(deltas.map(({ event }) => event.text).join('')).toBe('Hello there, and welcome.');
    expect(frames.filter(({ id }) => id).map(({ event }) => event)).toEqual(
      await runtime.events(sessionId),
    );
  });

  it('resume from each id, and then say that there is no more', async () => {
    const { lead } = await service(['Before.', 'This.', 'After.']);
    const path = '/v1/sessions/s/executions';
    await lead.run('completed', { text: 'One' }, path);
    const { id, turnId } = await lead.run('completed', { text: 'Two' }, path);
    await lead.run('completed', { text: 'Three' }, path);
    const frames = await allFrames(await eventsOf(lead, id));
    expect(new Set(frames.map(({ event }) => event.turnId))).toEqual(new Set([turnId]));
    const ids = idsOf(frames);
    for (const [index, after] of ids.slice(0, -1).entries()) {
      expect(idsOf(await allFrames(await eventsOf(lead, id, after)))).toEqual(ids.slice(index + 1));
    }
    expect((await eventsOf(lead, id, ids.at(-1))).status).toBe(204);
  });

  it('end when the provider fails', async () => {
    const down = new PortFailure({
      kind: 'unavailable',
      code: 'overloaded',
      message: 'Down.',
      commit: 'not_committed',
    });
    const { lead } = await service([down]);
    const { id } = (await lead.post('/v1/executions', { text: 'Hi' })).body;
    const frames = await allFrames(await eventsOf(lead, id));
    expect(frames.at(-1).event.ending.failure.class).toBe('overloaded');
  });

  it('go on when the client hangs up, and leave nothing open', async () => {
    const answer = held('Done.');
    const { lead } = await service([answer.step]);
    const { id } = (await lead.post('/v1/executions', { text: 'Hi' })).body;
    const hangUp = new AbortController();
    await eventsOf(lead, id, undefined, hangUp.signal);
    expect(await openStreams(lead)).toBe(1);
    hangUp.abort();
    await until(async () => expect(await openStreams(lead)).toBe(0));
    answer.release();
    await lead.reach(id, 'completed');
  });

  it('leave nothing open for a client that asks twice on one connection, and hangs up', async () => {
    const { lead, server } = await service([REFUND]);
    const { id } = await lead.run('waiting');
    const { hostname, port } = new URL(server.url);
    const headers = `Host: ${hostname}\r\nAuthorization: Bearer ${tokenOf('lead')}\r\n`;
    const socket = connect(Number(port), hostname).resume();
    socket.write(`GET /v1/executions/${id}/events HTTP/1.1\r\n${headers}\r\n`.repeat(2));
    await until(async () => expect(await openStreams(lead)).toBe(2));
    socket.destroy();
    await until(async () => expect(await openStreams(lead)).toBe(0));
  });

  it('are dropped with a connection on which nothing moves for two minutes', async () => {
    const { lead } = await service([REFUND]);
    const { id } = await lead.run('waiting');
    let socket;
    const note = (started) => (socket = started.socket);
    subscribe('http.server.request.start', note);
    onTestFinished(() => void unsubscribe('http.server.request.start', note));
    const response = await eventsOf(lead, id);
    expect(socket.timeout).toBe(120_000);
    socket.setTimeout(1);
    await expect(response.text()).rejects.toThrow();
    await until(async () => expect(await openStreams(lead)).toBe(0));
  });

  it('come from any server, for a run elsewhere, through its wait', async () => {
    const journal = memoryJournal();
    const worker = await service([REFUND, 'Done.'], { runtime: { journal } });
    const shared = { runtime: { journal }, engine: worker.engine, works: false };
    const [one, two] = [await service([], shared), await service([], shared)];
    const { id } = (await one.lead.post('/v1/executions', { text: 'Go' })).body;
    const types = [];
    for await (const { event } of framesOf(await eventsOf(two.lead, id))) {
      types.push(event.type);
      if (event.type === 'request_opened')
        await one.as('treasurer').post(`/v1/requests/${event.requestId}/approve`);
    }
    expect(types.slice(-3)).toEqual(['call_finished', 'model_response', 'run_ended']);
    expect(worker.refunds).toHaveLength(1);
  });

  it('are not pulled for a client that does not read, and do not hold the run up', async () => {
    const text = 'x'.repeat(8 * 1024);
    let written = 0;
    const start = held(undefined);
    const model = {
      name: 'flood',
      async generate(_operation, _request, onDelta) {
        await start.step();
        for (let count = 0; count < 10_000; count++) {
          onDelta({ type: 'text_delta', text });
          if (count % 50 === 0) await new Promise(setImmediate);
        }
        const usage = { inputTokens: 1, outputTokens: 1 };
        return {
          origin: 'flood',
          model: 'flood',
          parts: [{ type: 'text', text: 'End.' }],
          finishReason: 'stop',
          usage,
        };
      },
    };
    const { lead, server } = await service([], { runtime: { model } });
    const { id } = (await lead.post('/v1/executions', { text: 'Hi' })).body;
    const headers = { authorization: `Bearer ${tokenOf('lead')}` };
    const stalled = await new Promise((resolve) =>
      get(`${server.url}/v1/executions/${id}/events`, { headers }, resolve),
    );
    start.release();
    await lead.reach(id, 'completed');
    let tail = '';
    for await (const chunk of stalled) {
      written += chunk.length;
      tail = (tail + chunk.subarray(-2000)).slice(-2000);
    }
    // It lost most deltas, and no event.
    expect(written).toBeLessThan(5000 * text.length);
    expect(tail).toMatch(/model_response[^]*run_ended/);
  });
});

describe('stopping', () => {
  it('refuses new work, lets the step finish, and leaves the rest to the next server', async () => {
    const journal = { ...memoryJournal(), close: async () => {} };
    const policy = [{ tool: 'refund', decision: 'allow' }];
    const step = held(REFUND);
    const old = await service([step.step], { runtime: { journal, policy } });
    const { id } = (await old.lead.post('/v1/executions', { text: 'Go' })).body;
    const frames = allFrames(await eventsOf(old.lead, id));
    await step.reached;
    const closed = old.server.close();
    expect((await old.lead.send('/readyz')).status).toBe(503);
    expect((await old.lead.send('/livez')).status).toBe(200);
    expect(await old.lead.post('/v1/executions', { text: 'More' })).toMatchObject({
      status: 503,
      code: 'runtime_draining',
    });
    step.release();
    await closed;

    const seen = idsOf(await frames);
    const next = await service(['Done.'], { runtime: { journal, policy } });
    const rest = await allFrames(await eventsOf(next.lead, id, seen.at(-1)));
    const ids = [...seen, ...idsOf(rest)];
    expect(ids).toEqual(ids.map((_id, index) => index + 1));
    expect(rest.at(-1).event.ending.status).toBe('completed');
    expect([...old.refunds, ...next.refunds]).toHaveLength(1);
  });
});
