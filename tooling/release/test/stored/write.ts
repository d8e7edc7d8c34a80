// Writes the files of a new format into a new folder: tsx --conditions=@tollgate/source write.ts DIR
// Their keys sign nothing but these files.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { authority, openDesk, openGateway, refundOf } from './desk.ts';

const [, , folder] = process.argv;
mkdirSync(folder);

const delegate = { calls: [{ name: 'delegate', args: { agent: 'clerk', task: 'Refund 20' } }] };
const { runtime, automations } = openDesk(folder, [
  ...[delegate, refundOf(20), 'Paid.', 'Refunded 20.'],
  ...[refundOf(13), 'I cannot tell whether it was paid.'],
  refundOf(250),
]);
await runtime.run({ sessionId: 'finished', text: 'Refund 20' });
await runtime.run({ sessionId: 'in-doubt', text: 'Refund 13' });
const { waiting } = await runtime.run({ sessionId: 'approved', text: 'Refund 250' });
await runtime.approve(waiting[0].id, { by: 'support-lead' });
const attachments = [{ bytes: Buffer.from('%PDF-1.7 an invoice') }];
await runtime.submit({ sessionId: 'submitted', text: 'Read this', attachments });

const body = { type: 'tool', id: 'pay', tool: 'refund', inputs: { amount: 5 } };
await automations.publish({ name: 'goodwill', objective: 'Refund 5.', body }, { by: 'author' });
await automations.grant('goodwill', { by: 'support-lead' });
await automations.run('goodwill', { by: 'support-lead' });

writeFileSync(join(folder, 'export.json'), JSON.stringify(await runtime.export('finished')));
await runtime.close();

const gateway = await openGateway(folder, ['Tea costs 3.']);
await gateway.runtime.run({ text: 'What does tea cost?', conversationId: 'prices', authority });
await gateway.close();
for (const name of ['gateway.yaml', 'shop']) rmSync(join(folder, name), { recursive: true });
