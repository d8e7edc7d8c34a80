const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==';

/** Calls each route of the server. `reaches` waits for a status, so that no reply rests on timing. */
export default async function tour({ get, post, reaches, callTo, inDoubt, definition }) {
  async function wait(session, body) {
    const { id } = await post(`/v1/sessions/${session}/executions`, body);
    const { waiting } = await reaches(`/v1/executions/${id}`, 'waiting');
    return { execution: `/v1/executions/${id}`, requestId: waiting[0].id };
  }

  for (const path of ['/livez', '/readyz', '/metrics', '/v1/me', '/v1/keys']) await get(path);
  await get('/v1/me', { authorization: '' });
  await get('/v1/sessions/none');
  await get('/v1/executions/none');
  await post('/v1/requests/none/approve', {});
  await post('/v1/executions', { text: 7 });

  const keyed = { 'idempotency-key': 'ticket-7' };
  const { id, sessionId } = await post('/v1/executions', { text: 'Write hello.txt' }, keyed);
  await reaches(`/v1/executions/${id}`, 'waiting');
  await post('/v1/executions', { text: 'Another body' }, keyed);
  await get(`/v1/executions/${id}`);
  await get('/v1/sessions?status=waiting&limit=1');
  const request = (await get('/v1/requests')).items.find((item) => item.sessionId === sessionId);
  await get(`/v1/requests/${request.id}/file`);
  await post(`/v1/requests/${request.id}/approve`, {});
  await reaches(`/v1/executions/${id}`, 'completed');
  await post(`/v1/requests/${request.id}/deny`, {});
  await post(`/v1/executions/${id}/steer`, { text: 'Too late' });
  await get(`/v1/executions/${id}`);
  await get(`/v1/executions/${id}/events`);
  await get(`/v1/executions/${id}/events`, { 'last-event-id': '1000' });
  for (const part of ['', '/events', '/receipts', '/verify', '/export'])
    await get(`/v1/sessions/${sessionId}${part}`);

  const attachments = [{ data: PIXEL, mimeType: 'image/png', name: 'pixel.png' }];
  const denied = await wait('denied', { text: 'Write a.txt', attachments });
  const events = await get('/v1/sessions/denied/events');
  const [image] = events.find(({ type }) => type === 'user_message').attachments;
  await get(`/v1/sessions/denied/media/${image.id}`);
  await post('/v1/sessions/denied/executions', { text: 'Meanwhile' });
  await post(`/v1/requests/${denied.requestId}/deny`, { reason: 'Not that file' });
  await reaches(denied.execution, 'completed');

  const doubt = await post('/v1/sessions/in-doubt/executions', { text: inDoubt });
  await reaches(`/v1/executions/${doubt.id}`, 'completed', 'waiting');
  const unknown = (await get('/v1/requests')).items.find(({ kind }) => kind === 'unknown_outcome');
  await post(`/v1/requests/${unknown.id}/settle`, { outcome: 'happened', result: 'Paid' });

  const question = { text: callTo('ask_user', { question: 'Which?' }) };
  const first = await wait('first', question);
  await get(first.execution);
  await post(`/v1/requests/${first.requestId}/answer`, { value: 'This' });
  const second = await wait('second', question);
  await post(`${second.execution}/input`, { requestId: second.requestId, value: 'That' });
  await post(`${(await wait('steered', question)).execution}/steer`, { text: 'Be brief' });
  const cancelled = await wait('cancelled', question);
  await post(`${cancelled.execution}/cancel`, {});
  await reaches(cancelled.execution, 'failed');
  await get(cancelled.execution);

  const parts = [{ type: 'text', text: 'Write chat.txt' }];
  await post('/v1/chat', { id: 'one', messages: [{ id: 'm1', role: 'user', parts }] });

  const { revision } = await post('/v1/automations', definition);
  const automation = `/v1/automations/${definition.name}`;
  await post(`${automation}/grant`, { revision });
  const run = `/v1/automation-runs/${(await post(`${automation}/runs`, {})).id}`;
  await reaches(run, 'completed');
  for (const path of ['/v1/automations', automation, `${automation}/runs`, run]) await get(path);
  await post(`${run}/cancel`, {});
  await post(`${automation}/revoke`, {});
}
