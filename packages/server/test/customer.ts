import { PortFailure } from '@tollgate/runtime';
import { expect } from 'vitest';
import { openPage, signIn } from './page.ts';
import { call, PICTURE, REFUND, service, until } from './service.ts';
import { browserOf, byCookie } from './signed-in.ts';

export const SESSION = '@default:chat-one';
export const ALLOW = [{ tool: 'refund', decision: 'allow' }];
export const ASKING = { text: 'I will ask.', ...REFUND };
export const ASKED = ['> Refund 7', 'I will ask.'];
export const QUESTION = call('ask_user', { question: 'Which order?' });
export const PHOTO = {
  type: 'file',
  mediaType: 'image/png',
  url: `data:image/png;base64,${PICTURE.toString('base64')}`,
};

export const failure = (retryable) =>
  new PortFailure({
    kind: 'unavailable',
    code: 'overloaded',
    message: 'gpu-7 is down.',
    commit: 'not_committed',
    retryable,
  });

export async function shop(script, runtime = {}, settings = {}) {
  // A page asks a hundred times as often here as in a browser.
  const limits = { customer: { maxRequestsPerMinute: 6000 } };
  const options = { runtime, tokens: [], authenticate: byCookie(), limits, ...settings };
  const served = await service(script, options);
  const as = (user) => browserOf(served.server.url, user);
  const open = () => until(async () => (await as('lead').get('/v1/requests')).items[0].id);
  const decide = async (verb, body = {}) =>
    expect((await as('lead').post(`/v1/requests/${await open()}/${verb}`, body)).status).toBe(202);
  return { ...served, as, decide, api: `${served.server.url}/v1/chat` };
}

/** Ada, with her chat open. */
export async function visit(...given) {
  const received = signIn('ada');
  const served = await shop(...given);
  return { ...served, received, page: await openPage(served.api) };
}

/** The same, once she has asked for a refund that waits for a person. */
export async function waiting(script, ...more) {
  const visited = await visit([ASKING, ...script], ...more);
  await visited.page.say('Refund 7');
  await visited.page.shows(ASKED, 'waiting');
  return visited;
}

export const heard = ({ model }) => JSON.stringify(model.requests.at(-1).messages);
