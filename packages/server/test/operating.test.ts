import { expect, it, vi } from 'vitest';
import { service } from './service.ts';

const policy = [{ tool: 'refund', decision: 'allow' }];
const refund = (order) => ({ tool: 'refund', args: { order, amount: 5 }, sessionId: order });

it('has every tenant’s actions ask while on hold, stays ready, and says so', async () => {
  const { as, lead, refunds } = await service([], { runtime: { policy } });
  const gauge = async () => /^tollgate_on_hold (.*)$/m.exec(await lead.get('/metrics'))[1];
  const change = async (method, body?) =>
    (await as('operator').send('/v1/hold', { method, body })).body;
  expect([await lead.get('/v1/hold'), await gauge()]).toEqual([{ inForce: false }, '0']);
  expect((await change('PUT', {})).error.code).toBe('request_invalid');

  const first = await change('PUT', { reason: 'Being restored' });
  const { hold } = await change('PUT', { reason: 'Restored' });
  expect(hold).toEqual({ at: expect.any(Number), reason: 'Restored', by: 'operator' });
  expect(hold.at).toBeGreaterThan(first.hold.at);
  for (const who of ['runner', 'lead'])
    expect(await as(who).get('/v1/hold')).toEqual({
      inForce: true,
      hold: { ...hold, by: undefined },
    });
  expect([(await as().send('/readyz')).status, await gauge()]).toEqual([200, '1']);
  expect((await as('runner').post('/v1/calls', refund('a'))).body.status).toBe('waiting');

  expect(await change('DELETE')).toMatchObject({ inForce: false, hold: { liftedBy: 'operator' } });
  expect(await change('DELETE')).toEqual({ inForce: false });
  expect([await lead.get('/v1/hold'), await gauge()]).toEqual([{ inForce: false }, '0']);
  expect((await as('runner').post('/v1/calls', refund('b'))).body.status).toBe('success');
  expect(refunds).toEqual([{ order: 'b', amount: 5 }]);
});

it('is not ready, and still gives its other metrics, while the store cannot be read', async () => {
  const { lead, runtime } = await service([]);
  expect(await lead.get('/metrics')).toMatch(/^tollgate_on_hold 0/m);
  vi.spyOn(runtime, 'latestHold').mockRejectedValue(new Error('Gone'));
  expect((await lead.send('/readyz')).status).toBe(500);
  const metrics = await lead.get('/metrics');
  expect(metrics).toMatch(/^tollgate_open_streams 0/m);
  expect(metrics).not.toMatch(/^tollgate_on_hold/m);
});

it('names the setting that backups need', async () => {
  const { status, body } = await (await service([])).as('operator').send('/v1/backups');
  expect([status, body.error]).toEqual([
    404,
    { code: 'backups_not_configured', message: expect.stringContaining('server.backups') },
  ]);
});
