import { execFile } from 'node:child_process';
import dns from 'node:dns';
import { readFileSync } from 'node:fs';
import { connect as connectTcp } from 'node:net';
import { inspect, promisify } from 'node:util';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { answer, ask, failureOf, provider } from './provider.ts';

it.each(['/v1', '/v1/', '/v1/chat/completions'])('finds the route from %s', async (path) => {
  const { model, port, requests } = await provider(answer('Hi'));
  await ask(model({ baseUrl: ` HTTP://127.0.0.1:${port}${path}?version=2\n`, apiKey: 'key\r\n' }));
  expect(requests).toMatchObject([
    { url: '/v1/chat/completions?version=2', headers: { authorization: 'Bearer key' } },
  ]);
});

it('sends no authorization for a blank key', async () => {
  const { model, requests } = await provider(answer('Hi'));
  await ask(model({ apiKey: '' }));
  expect(requests[0].headers).not.toHaveProperty('authorization');
});

it('lets a process end with a connection still open', async () => {
  const { server, baseUrl } = await provider(answer('Hi'));
  server.keepAliveTimeout = 600_000;
  const program = `
    import { openaiCompatible } from '${new URL('../src/index.ts', import.meta.url)}';
    const operation = { signal: new AbortController().signal, remaining: () => Infinity };
    const request = { instructions: '', messages: [{ role: 'user', text: 'Hello' }], tools: [] };
    const model = openaiCompatible({ baseUrl: '${baseUrl}', model: 'small' });
    await model.generate(operation, request, (delta) => console.log(delta.text));`;
  const flags = ['--import=tsx', '--conditions=@tollgate/source', '--input-type=module'];
  const run = promisify(execFile)(process.execPath, [...flags, '-e', program], { timeout: 60_000 });
  expect((await run).stdout).toBe('Hi\n');
});

it("takes undici's public Pool from its file, in a range that cannot move that file", async () => {
  const { default: Pool } = await import('undici/lib/dispatcher/pool.js');
  expect(Pool).toBe((await import('undici')).Pool);
  const catalog = readFileSync(new URL('../../../pnpm-workspace.yaml', import.meta.url), 'utf8');
  expect(catalog).toMatch(/^ {2}undici: ~?\d+\.\d+\.\d+$/m);
});

describe('proxy variables', () => {
  beforeEach(() => {
    for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) {
      vi.stubEnv(name, undefined);
      vi.stubEnv(name.toUpperCase(), undefined);
    }
    const { lookup } = dns;
    // Every name leads to this machine, so a test can use one that does not look local.
    vi.spyOn(dns, 'lookup').mockImplementation((_name, ...rest) => lookup('127.0.0.1', ...rest));
  });

  afterEach(() => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
  });

  async function proxied(variable) {
    const target = await provider(answer('Hi'));
    const proxy = await provider();
    const tunnels = [];
    proxy.server.on('connect', (request, client) => {
      tunnels.push(request.url);
      const upstream = connectTcp(target.port, '127.0.0.1');
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.on('error', () => upstream.destroy()).pipe(upstream);
      upstream.on('error', () => client.destroy()).pipe(client);
    });
    vi.stubEnv(variable, `http://127.0.0.1:${proxy.port}`);
    const host = `model.test:${target.port}`;
    return { tunnels, host, at: (baseUrl) => target.model({ baseUrl }), local: target.model };
  }

  it('send a request through HTTP_PROXY', async () => {
    const { tunnels, host, at } = await proxied('HTTP_PROXY');
    expect((await ask(at(`http://${host}/v1`))).parts[0].text).toBe('Hi');
    expect(tunnels).toEqual([host]);
  });

  it('begin TLS through HTTPS_PROXY', async () => {
    const { tunnels, host, at } = await proxied('HTTPS_PROXY');
    expect((await failureOf(at(`https://${host}/v1`))).code).toBe('tls_failed');
    expect(tunnels).toEqual([host]);
  });

  it('are passed over for loopback and for hosts in NO_PROXY', async () => {
    const { tunnels, host, at, local } = await proxied('HTTP_PROXY');
    vi.stubEnv('NO_PROXY', 'model.test');
    await ask(local());
    await ask(at(`http://${host}/v1`));
    expect(tunnels).toEqual([]);
  });

  it('are reported without their password when invalid', async () => {
    const { host, at } = await proxied('HTTP_PROXY');
    vi.stubEnv('HTTP_PROXY', 'http://user:SECRET@');
    const failure = await failureOf(at(`http://${host}/v1`));
    expect(failure.code).toBe('proxy_invalid');
    expect(inspect(failure)).not.toContain('SECRET');
  });
});
