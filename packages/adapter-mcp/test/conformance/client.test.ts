import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resolve } from '../fixtures.ts';

const SUITE = resolve('@modelcontextprotocol/conformance/dist/index.js');
const CLIENT = 'node --import tsx --conditions=@tollgate/source test/conformance/client-child.ts';
const PASSING = ['initialize', 'tools_call', 'sse-retry'];

function conformance(...args) {
  const options = { cwd: new URL('../..', import.meta.url), encoding: 'utf8', timeout: 100_000 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [SUITE, ...args], options);
  return { status, output: stdout + stderr };
}

test.each(PASSING)('the client scenario %s passes', (scenario) => {
  const { status, output } = conformance('client', '--command', CLIENT, '--scenario', scenario);
  expect(output).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  expect(status, output).toBe(0);
});

test('the manual names every other client scenario', () => {
  const manual = readFileSync(new URL('../../../../docs/mcp.md', import.meta.url), 'utf8');
  const scenarios = conformance('list', '--client').output.match(/(?<=^ {2}- )\S+/gm);
  expect(scenarios).toEqual(expect.arrayContaining(PASSING));
  expect(scenarios.filter((scenario) => !manual.includes(`\`${scenario}\``))).toEqual([]);
});
