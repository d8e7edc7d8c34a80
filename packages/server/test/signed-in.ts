import { clientOf } from './service.ts';

const customer = (id) => ({ id, roles: ['chat'], attributes: { customer: `customer-${id}` } });

const USERS = {
  ada: customer('ada'),
  bob: customer('bob'),
  clerk: { id: 'clerk', roles: ['run'], attributes: { desk: 'returns' } },
  lead: { id: 'Lena', roles: ['approve', 'audit', 'finance'] },
};

/** An application's sign-in, by a cookie that names one of its users. */
export const byCookie =
  (more = {}) =>
  ({ headers }) =>
    ({ ...USERS, ...more })[headers.get('cookie')?.replace('user=', '')];

export const browserOf = (url, user) => clientOf(url, undefined, { cookie: `user=${user}` });

/** What `useChat` posts for one message. */
export const said = (text, { chat = 'one', id = 'm', ...more } = {}) => ({
  id: chat,
  messages: [{ id, role: 'user', parts: [{ type: 'text', text }] }],
  ...more,
});
