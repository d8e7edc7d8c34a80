import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { ERAS, proxied } from '../proxy/editor.ts';

const SUITE = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/conformance/dist/index.js',
);
const UPSTREAM = fileURLToPath(new URL('upstream-child.js', import.meta.url));
const MANUAL = readFileSync(new URL('../../../../docs/proxy.md', import.meta.url), 'utf8');

/** The suite sends no token, and knows its tools and prompts by names with no server in front. */
async function inFrontOf({ url, headersOf }) {
  const front = createServer(async (incoming, outgoing) => {
    const names = /(?<=^|"name":")(?=test_|json_schema_)/g;
    const body = (await text(incoming)).replace(names, 'up__');
    const headers = {
      ...incoming.headers,
      ...headersOf(),
      'content-length': Buffer.byteLength(body),
    };
    headers['mcp-name'] &&= headers['mcp-name'].replace(names, 'up__');
    const sent = request(`${url}/mcp`, { method: incoming.method, headers }, (response) => {
      delete response.headers['content-length'];
      outgoing.writeHead(response.statusCode, response.headers);
      response
        .setEncoding('utf8')
        .on('data', (part) => outgoing.write(part.replaceAll('"name":"up__', '"name":"')));
      response.on('end', () => outgoing.end());
    });
    outgoing.on('close', () => sent.destroy());
    sent.on('error', () => outgoing.destroy()).end(body);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => front.close().closeAllConnections());
  return `http://127.0.0.1:${front.address().port}/mcp`;
}

/** Whether the manual's table of what does not pass has a scenario, or a check. */
const isExcused = (name) => new RegExp(`^\\|[^|]*\`${name}\``, 'm').test(MANUAL);

test.each(ERAS)(
  'the server scenarios of %s pass, but for those that the manual names',
  async (era) => {
    // The suite leaves some questions unanswered, and reads do not hold each other up.
    const up = {
      command: process.execPath,
      args: [UPSTREAM],
      overrides: { '*': { effect: 'read' } },
    };
    const work = proxied({
      mcpServers: { up },
      proxy: { serversMayAsk: true },
      limits: { maxParallelCalls: 32 },
    });
    const url = await inFrontOf(await work.serve());
    const results = join(work.root, 'results');
    const args = ['server', '--url', url, '--suite', 'all', '--spec-version', era, '-o', results];
    const suite = spawn(process.execPath, [SUITE, ...args], {
      env: { HOME: work.root },
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    onTestFinished(() => void suite.kill());
    await once(suite, 'exit');

    const scenarios = readdirSync(results).map((folder) => {
      const name = folder.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, '');
      const checks = JSON.parse(readFileSync(join(results, folder, 'checks.json'), 'utf8'));
      return {
        name,
        faults: checks.filter(({ status }) => ['FAILURE', 'WARNING'].includes(status)),
      };
    });
    const unnamed = scenarios.flatMap(({ name, faults }) => (isExcused(name) ? [] : faults));
    expect(unnamed.filter(({ id }) => !isExcused(id))).toEqual([]);
    const passed = scenarios.filter(({ faults }) => faults.length === 0);
    expect(MANUAL).toContain(`${passed.length} of the ${scenarios.length} for ${era}`);
  },
);
