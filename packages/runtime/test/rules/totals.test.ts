import { describe, expect, test } from 'vitest';
import { by, daily, HOUR_MS, shop } from './shop.ts';

const overall = { name: 'overall', tool: 'refund', limit: { max: 1000 }, decision: 'deny' };

describe('the list of totals', () => {
  test('has each with its key, its maximum and when it frees', async () => {
    const { runtime, refund, clock } = shop([daily(), overall]);
    const first = clock.time;
    await refund(100);
    clock.time += HOUR_MS;
    await refund(50);
    await refund(5, { authority: { tenant: 'acme' } });
    expect(await runtime.totals({ rule: 'daily' })).toMatchObject([
      {
        rule: 'daily',
        key: 'ada',
        total: 150,
        max: 500,
        within: '24h',
        freesAt: first + 24 * HOUR_MS,
      },
    ]);
    expect(await runtime.totals({ rule: 'overall' })).toMatchObject([
      { key: undefined, isKeyLost: undefined, total: 2, freesAt: undefined },
    ]);
    expect(await runtime.totals({ tenant: 'acme', key: 'ada' })).toMatchObject([{ total: 5 }]);
    expect(await runtime.totals({ key: 'bob' })).toMatchObject([
      { key: 'bob', total: 0, max: 500 },
    ]);
  });

  test('has only the one total of a limit that has lost its `per`', async () => {
    const { refund, journal } = shop();
    await refund(100);
    const later = shop([daily({ per: undefined })], { journal });
    await later.refund(5, { sessionId: 'later' });
    expect(await later.runtime.totals()).toMatchObject([{ total: 5 }]);
  });

  test('pages across rules', async () => {
    const { runtime, refund } = shop([daily(), overall]);
    for (const customer of 'abcd') await refund(1, { attributes: { customer } });
    const first = await runtime.totals({ limit: 3 });
    const rest = await runtime.totals({ after: first.at(-1).id });
    expect([...first, ...rest].map(({ key }) => key).sort()).toEqual([...'abcd', undefined]);
  });

  test('names a key only while a session that was charged is kept, and finds it by value after', async () => {
    const { runtime, refund, total } = shop();
    const sessions = [await refund(1), await refund(2)].map(({ sessionId }) => sessionId);
    await runtime.deleteSession(sessions[1]);
    expect(await runtime.totals()).toMatchObject([{ key: 'ada' }]);
    await runtime.deleteSession(sessions[0]);
    expect(await runtime.totals()).toMatchObject([{ key: undefined, isKeyLost: true, total: 3 }]);
    expect(await total()).toBe(3);
  });
});

describe('a correction', () => {
  const correction = { rule: 'daily', key: 'ada', total: 120, reason: 'Charged back', ...by };

  test('sets a total, and is signed with who made it and why', async () => {
    const { runtime, refund, total } = shop();
    await refund(500);
    const { sessionId } = await runtime.correctTotal(correction);
    expect(await runtime.totals()).toMatchObject([{ key: 'ada', total: 120 }]);
    expect(await runtime.events(sessionId)).toMatchObject([
      {
        type: 'total_corrected',
        reading: { total: 500, amount: 120 },
        reason: 'Charged back',
        by: { id: 'lead' },
      },
    ]);
    expect((await runtime.verify(sessionId)).ok).toBe(true);
    await expect(refund(1, { sessionId })).rejects.toMatchObject({ code: 'session_reserved' });
    expect([(await refund(380)).status, await total()]).toEqual(['success', 500]);
  });

  test('leaves no extra room once the charges that it replaced would have lapsed', async () => {
    const { runtime, refund, clock } = shop();
    await refund(500);
    clock.time += 23 * HOUR_MS;
    await runtime.correctTotal({ ...correction, total: 0 });
    clock.time += 2 * HOUR_MS;
    expect((await refund(501)).status).toBe('waiting');
  });

  test("can name a total by its id, but not another tenant's", async () => {
    const { runtime, refund, total } = shop();
    await refund(500);
    const byId = { ...correction, key: undefined, id: (await runtime.totals())[0].id };
    await expect(runtime.correctTotal({ ...byId, tenant: 'acme' })).rejects.toMatchObject({
      code: 'total_not_found',
    });
    await runtime.correctTotal(byId);
    expect(await total()).toBe(120);
  });

  test.each([
    [{ reason: ' ' }, 'request_invalid'],
    [{ total: -1 }, 'request_invalid'],
    [{ key: undefined }, 'request_invalid'],
    [{ rule: 'overall' }, 'request_invalid'],
    [{ rule: 'weekly' }, 'limit_not_found'],
    [{ sessionId: 'order-1' }, 'session_conflict'],
  ])('with %j is refused, and changes nothing', async (change, code) => {
    const { runtime, refund, total } = shop([daily(), overall]);
    await refund(500);
    await expect(runtime.correctTotal({ ...correction, ...change })).rejects.toMatchObject({
      code,
    });
    expect([await total(), (await runtime.sessions()).length]).toEqual([500, 1]);
  });
});
