import { describe, expect } from 'vitest';
import { parse } from 'yaml';
import { textOf } from '../../src/facts.ts';
import { configurationWithShop, IN_DOUBT } from '../mcp-server.ts';
import { callTo, startModel } from '../model.ts';
import { expectKept, testPromises } from '../promises.ts';
import { recordedClient, recordedCommand } from '../recorders.ts';
import { sampleOf, startGateway } from '../samples.ts';
import { loadTour, readTour } from '../tours/load.ts';
import { newUser, releases, startServer, today } from '../versions.ts';
import { fieldsDeclaredIn, routesDeclaredIn } from './openapi.ts';

const fetchJson = async (url) => (await fetch(url)).json();

async function tourServer(version, release, tour) {
  const configuration = await configurationWithShop(await startModel());
  const user = newUser(version, { files: { 'tollgate.yaml': configuration, 'notes.md': 'Notes' } });
  const { url, headers } = await startServer(version, user);
  const document = await fetchJson(`${url}/openapi.json`);
  const routes = routesDeclaredIn(document);
  const facts = fieldsDeclaredIn(document);
  const client = recordedClient({ url, routes, headers }, facts);
  // A schedule could start a run of its own.
  const definition = { ...parse(sampleOf(version, release, '# digest.yaml')), trigger: undefined };
  await loadTour(tour)({ ...client, callTo, inDoubt: IN_DOUBT, definition });
  return { routes, facts };
}

async function tourGateway(version, release, tour) {
  const sample = sampleOf(version, release, '# gateway.yaml').replace(
    'path: ./shop',
    '$&, sandbox: none',
  );
  const { url, user } = await startGateway(version, sample, await startModel());
  const routes = Object.values((await fetchJson(`${url}/.well-known/agent-infra`)).routes);
  const facts = [];
  const tollgate = recordedCommand(version, user, facts);
  await loadTour(tour)({ ...recordedClient({ url, routes }, facts), tollgate, env: user.env });
  return { routes, facts };
}

const SERVICES = [
  { name: 'server', file: 'server.js', take: tourServer },
  { name: 'gateway', file: 'gateway.js', take: tourGateway },
];

describe.each(releases)('$name', (release) => {
  testPromises(release, 'route', SERVICES, {
    async promised({ file, take }) {
      const tour = readTour(file);
      const { routes, facts } = await take(release, release, tour);
      const missed = routes.filter((route) => !facts.some((fact) => fact.startsWith(`${route} 2`)));
      expect(missed, `The release has routes that tours/${file} never succeeds with`).toEqual([]);
      return { tour, expected: textOf(facts) };
    },

    async check({ tour, expected }, { take }) {
      expectKept(expected, (await take(today, release, tour)).facts);
    },
  });
});
