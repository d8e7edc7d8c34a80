import { until } from '@tollgate/cluster';
import { fieldsOf } from '../src/facts.ts';
import { tollgate } from './versions.ts';

const HEADERS = ['location', 'retry-after', 'x-vercel-ai-ui-message-stream'];

/** A `tollgate` that asks for JSON, and adds each exit code and what was printed to the facts. */
export function recordedCommand(version, user, facts) {
  return async (...args) => {
    const { exitCode, stdout } = await tollgate(version, user, ...args, '--json');
    const words = args.slice(0, ['automation', 'gateway', 'policy'].includes(args[0]) ? 2 : 1);
    const printed = JSON.parse(stdout);
    const name = `tollgate ${words.join(' ')} exits ${exitCode}`;
    facts.push(name, ...fieldsOf(printed, `${name} with `));
    return printed;
  };
}

/** A stream's events, with their ids. Deltas are left out, as a reader may miss them. */
function eventsIn(text) {
  return text
    .split('\n\n')
    .flatMap((frame) => {
      const [, data] = /^data: (\{.*)/m.exec(frame) ?? [];
      if (!data) return [];
      return [{ ...JSON.parse(data), ...(/^id: /m.test(frame) && { 'has an id': true }) }];
    })
    .filter(({ type }) => !/[_-]delta$/.test(type));
}

/** A session's stream has no end, so it is read to the end of its first run. */
async function firstRunOf(response) {
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    const [run] = /^[^]*?"run_ended".*\n\n/.exec((text += chunk)) ?? [];
    if (run) return run;
  }
  return text;
}

async function bodyOf(response, type) {
  const isEndless = /\/sessions\/[^/]+\/events$/.test(response.url);
  const text = await (isEndless ? firstRunOf(response) : response.text());
  if (type === 'application/json') return JSON.parse(text);
  if (type === 'text/event-stream') return eventsIn(text);
  // Prometheus text is known by the names of its metrics.
  return Object.fromEntries(
    [...text.matchAll(/^# TYPE (tollgate\S+) (\w+)/gm)].map(([, name, kind]) => [name, { kind }]),
  );
}

/** Which of some routes, such as `GET /v1/sessions/{id}`, a request is for. */
function routeOf(routes, method, path) {
  const request = `${method} ${path.split('?')[0]}`;
  const matches = (route) => RegExp(`^${route.replace(/\{\w+\}/g, '[^/]+')}$`).test(request);
  return routes.find(matches) ?? request;
}

/** An HTTP client that adds the status, the type and the fields of each reply to the facts. */
export function recordedClient({ url, routes, headers: usual = {} }, facts) {
  async function send(method, path, body, given) {
    const headers = { ...usual, ...(body && { 'content-type': 'application/json' }), ...given };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const type = response.headers.get('content-type')?.split(';')[0];
    const reply = await bodyOf(response, type);
    const name = `${routeOf(routes, method, path)} ${response.status}`;
    const sent = HEADERS.filter((header) => response.headers.has(header));
    facts.push(`${name} as ${type ?? 'nothing'}`, ...sent.map((header) => `${name} has ${header}`));
    facts.push(...fieldsOf(reply, `${name} `));
    return reply;
  }

  return {
    get: (path, headers) => send('GET', path, undefined, headers),
    post: (path, body, headers) => send('POST', path, body, headers),
    reaches: (path, ...statuses) =>
      until(`${path} to be ${statuses.join(' or ')}`, async () => {
        const reply = await (await fetch(url + path, { headers: usual })).json();
        if (statuses.includes(reply.status)) return reply;
        if (!reply.status || ['completed', 'failed'].includes(reply.status))
          throw new Error(
            `${path} will never be ${statuses.join(' or ')}: ${JSON.stringify(reply)}`,
          );
      }),
  };
}
