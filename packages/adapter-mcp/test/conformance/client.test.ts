import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { resolve, scratch, serveFetch } from '../fixtures.ts';
import { play } from './client.ts';

const SUITE = resolve('@modelcontextprotocol/conformance/dist/index.js');
const CHILD = fileURLToPath(new URL('client-child.js', import.meta.url));

/** Only a guard against hangs: each test runs all the scenarios. */
const TIMEOUT_MS = 300_000;

/** Extensions of the protocol that Tollgate does not offer. */
const NOT_OFFERED = [
  'auth/enterprise-managed-authorization',
  'auth/dpop',
  'auth/dpop-nonce',
  'auth/wif-jwt-bearer',
  'sep-2640-client-no-prefetch',
  'sep-2640-client-verify-digest',
  'sep-2640-client-verify-size',
  'sep-2640-client-verify-frontmatter',
];

/** Where the client must give up, and the words with which it does. Elsewhere it must finish. */
const GIVES_UP = {
  'auth/resource-mismatch': 'does not match',
  'auth/iss-supported-missing': 'Issuer mismatch',
  'auth/iss-wrong-issuer': 'Issuer mismatch',
  'auth/iss-unexpected': 'Issuer mismatch',
  'auth/iss-normalized': 'Issuer mismatch',
  'auth/metadata-issuer-mismatch': 'Issuer mismatch',
  'auth/scope-retry-limit': 'The MCP server',
};

/** A busy machine can only make a reconnection late, so lateness is the one fault let through. */
const isOnlyLate = ({ id, details }) =>
  id === 'client-sse-retry-timing' && details?.tooEarly === false;

/** Runs the scenarios, and gives each one's name, its checks, and the client's last words. */
async function runSuite(flags) {
  const [HOME, logins, results] = [scratch(), scratch(), scratch()];
  const { origin } = await serveFetch(async (request) =>
    play(await request.json(), logins).then(
      () => new Response('Finished'),
      (error) => new Response(error.message, { status: 500 }),
    ),
  );
  const command = `"${process.execPath}" "${CHILD}" ${origin}`;
  const args = ['client', '--suite', 'all', '--command', command, '--output-dir', results];
  // It fails for the scenarios that are not offered, so its reports are read instead.
  const output = await new Promise((done) => {
    const all = [SUITE, ...args, '--timeout', '100000', ...flags];
    execFile(process.execPath, all, { env: { HOME } }, (_error, ...texts) => done(texts.join('')));
  });
  const reports = readdirSync(results, { recursive: true }).filter((path) =>
    path.endsWith('checks.json'),
  );
  expect(reports, `The suite needs Node 24. It wrote: ${output}`).not.toEqual([]);
  return reports.map((path) => ({
    name: dirname(path).replace(/-\d{4}-\d\d-\d\dT.*/, ''),
    checks: JSON.parse(readFileSync(join(results, path), 'utf8')),
    ending: readFileSync(join(results, dirname(path), 'stderr.txt'), 'utf8'),
  }));
}

test.each([
  ['the version that each is made for', [], 40],
  ['2026-07-28', ['--spec-version', '2026-07-28'], 33],
])(
  'every client scenario that applies passes, in %s',
  async (_version, flags, count) => {
    const scenarios = (await runSuite(flags)).filter(({ name }) => !NOT_OFFERED.includes(name));
    expect.soft(scenarios).toHaveLength(count);
    for (const { name, checks, ending } of scenarios) {
      const verdicts = checks.filter(({ status }) => status !== 'INFO' && status !== 'SKIPPED');
      const faults = verdicts.filter((check) => check.status !== 'SUCCESS' && !isOnlyLate(check));
      expect.soft(verdicts, name).not.toEqual([]);
      expect.soft(faults, name).toEqual([]);
      expect.soft(ending, name).toContain(GIVES_UP[name] ?? 'Finished');
    }
  },
  TIMEOUT_MS,
);

test('the manual names every scenario that is not offered', () => {
  const manual = readFileSync(new URL('../../../../docs/mcp.md', import.meta.url), 'utf8');
  expect(NOT_OFFERED.filter((scenario) => !manual.includes(`\`${scenario}\``))).toEqual([]);
});
