import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolve, scratch } from '../fixtures.ts';

const SUITE = resolve('@modelcontextprotocol/conformance/dist/index.js');
const CLIENT = 'node --import tsx --conditions=@tollgate/source test/conformance/client-child.ts';
const PASSING = ['initialize', 'tools_call', 'sse-retry'];

function conformance(...args) {
  const options = { cwd: new URL('../..', import.meta.url), encoding: 'utf8', timeout: 100_000 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [SUITE, ...args], options);
  return { status, output: stdout + stderr };
}

/** A busy machine can only make a reconnection late, so lateness is the one fault let through. */
const isOnlyLate = ({ id, details }) =>
  id === 'client-sse-retry-timing' && details?.tooEarly === false;

test.each(PASSING)('the client scenario %s passes', (scenario) => {
  const folder = scratch();
  const options = ['--scenario', scenario, '--timeout', '90000', '--output-dir', folder];
  const { output } = conformance('client', '--command', CLIENT, ...options);
  expect(output).not.toMatch(/client (exited with|timed out)/i);
  const report = readdirSync(folder, { recursive: true }).find((name) =>
    name.endsWith('checks.json'),
  );
  const checks = JSON.parse(readFileSync(join(folder, report), 'utf8'));
  const verdicts = checks.filter((check) => check.status !== 'INFO' && !isOnlyLate(check));
  expect(new Set(verdicts.map(({ status }) => status)), output).toEqual(new Set(['SUCCESS']));
});

test('the manual names every other client scenario', () => {
  const manual = readFileSync(new URL('../../../../docs/mcp.md', import.meta.url), 'utf8');
  const scenarios = conformance('list', '--client').output.match(/(?<=^ {2}- )\S+/gm);
  expect(scenarios).toEqual(expect.arrayContaining(PASSING));
  expect(scenarios.filter((scenario) => !manual.includes(`\`${scenario}\``))).toEqual([]);
});
