import { until } from '../../src/index.ts';
import { TOKEN } from './deployment.ts';

export const AUTHORIZED = { authorization: `Bearer ${TOKEN}` };

/** Uses the servers in turn, as behind a balancer, and tries again after a 503. */
export function clientOf(servers) {
  let turn = 0;

  function call(path, body, key) {
    return until(`an answer from ${path}`, async () => {
      const response = await fetch(servers[turn++ % servers.length].url + path, {
        method: body ? 'POST' : 'GET',
        headers: {
          ...AUTHORIZED,
          ...(body && { 'content-type': 'application/json' }),
          ...(key && { 'idempotency-key': key }),
        },
        body: body && JSON.stringify(body),
      });
      const answer = await response.json();
      if (response.ok) return answer;
      // A request whose reply was lost may have left a claim behind, which expires.
      if (response.status === 503 || answer.error?.code === 'session_busy') return undefined;
      const message = `${path} gave ${response.status}: ${JSON.stringify(answer)}`;
      throw Object.assign(new Error(message), { status: response.status });
    });
  }

  return {
    call,
    submit: (order, ...amounts) =>
      call('/v1/executions', { text: [order, ...amounts].join(' ') }, `order-${order}`),
    execution: ({ id }) => call(`/v1/executions/${encodeURIComponent(id)}`),
    answer: ({ id }, verb, body = {}) =>
      call(`/v1/requests/${encodeURIComponent(id)}/${verb}`, body),
    verify: ({ sessionId }) => call(`/v1/sessions/${encodeURIComponent(sessionId)}/verify`),
  };
}
