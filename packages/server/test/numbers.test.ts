import { expect, it } from 'vitest';
import { REFUND, service } from './service.ts';

it('refuses a body whose number would change, and takes the next', async () => {
  const { lead, as, refunds } = await service([REFUND, 'Done.']);
  const { id, waiting } = await lead.run('waiting');
  const approve = (amount) =>
    as('treasurer').post(
      `/v1/requests/${waiting[0].id}/approve`,
      `{"args":{"order":"1790000000000000123","amount":${amount}}}`,
    );
  for (const amount of ['98765432109876.54', '1790000000000000123']) {
    const { status, body } = await approve(amount);
    expect([status, body.error?.code]).toEqual([400, 'request_invalid']);
    expect(body.error.message).toMatch(new RegExp(`${amount}.*give it as text`));
  }
  expect((await approve('1.50')).status).toBe(202);
  await lead.reach(id, 'completed');
  expect(refunds).toEqual([{ order: '1790000000000000123', amount: 1.5 }]);
});
