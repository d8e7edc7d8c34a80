import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { idempotencyKeyOf } from '../src/internal.ts';
import { harness, tool } from './harness.ts';

/** Runs `use` as a handler, and gives what it resolved to or threw. */
async function inHandler(definition, use, options = {}) {
  let result;
  const execute = async (_, call) => {
    result = Promise.resolve(use(call, { ...rig, lease })).catch((error) => error);
    await result;
  };
  const rig = harness([tool({ ...definition, execute })], options);
  const { prepared, lease } = await rig.admit();
  await rig.dispatcher.dispatch(prepared, lease, rig.environment);
  return { result: await result, accesses: rig.accesses };
}

const contextOf = async (definition, options) =>
  (await inHandler(definition, (call) => call, options)).result;
const touching = (effect, footprint) => ({ effect, footprint: () => footprint });

test('the context names the call, and is frozen throughout', async () => {
  const call = await contextOf({ effect: 'execute' });
  expect(call).toMatchObject({
    sessionId: 'session',
    callId: 'call',
    nodeId: 'main',
    generation: 0,
    signal: expect.any(AbortSignal),
    capabilities: { tools: ['act'], effects: ['execute'], delegable: false },
  });
  const { capabilities, footprint, workspace, process, network, observations } = call;
  const parts = [
    call,
    capabilities,
    capabilities.hosts,
    footprint.writes,
    workspace,
    process,
    network,
    observations,
  ];
  for (const part of parts) expect(part).toBeTypeOf('object');
  expect(parts.filter((part) => !Object.isFrozen(part))).toEqual([]);
});

test('the idempotency key depends on the session and the call alone', async () => {
  const { idempotencyKey } = await contextOf({});
  expect(idempotencyKey).toBe(idempotencyKeyOf('session', 'call'));
  // Downstream services hold these keys, so the derivation can never change.
  expect(idempotencyKey).toBe('14bf8fc0024d5ae7e3cbe5a1560dfb66');
  expect(idempotencyKeyOf('sessionc', 'all')).not.toBe(idempotencyKey);
});

test.each([
  [{ effect: 'read' }, {}, ['workspace']],
  [touching('read', { reads: ['order:7'] }), {}, []],
  [{ effect: 'write' }, {}, ['workspace']],
  [{ effect: 'execute' }, {}, ['workspace', 'process', 'network']],
  [{ effect: 'execute' }, { effects: ['execute'] }, ['workspace', 'process']],
  [{ effect: 'network' }, {}, ['network']],
  [{ effect: 'external' }, {}, ['network']],
  [{ effect: 'external' }, { hosts: [] }, []],
  [touching('external', { writes: ['order:7'] }), {}, []],
  [{ effect: 'read' }, { readPaths: [] }, []],
  [{ effect: 'interact' }, {}, ['interaction']],
])(
  'a call gets only the services that it is granted: %j with %j',
  async (definition, capability, services) => {
    const call = await contextOf(definition, { capability });
    expect(
      ['workspace', 'process', 'network', 'interaction'].filter((name) => name in call),
    ).toEqual(services);
  },
);

test('printing the context shows which services exist, and not their insides', async () => {
  const call = await contextOf({ effect: 'write' });
  for (const text of [inspect(call, { depth: null, showHidden: true }), JSON.stringify(call)]) {
    expect(text).toContain('workspace');
    expect(text).not.toContain('/host/path');
  }
});

describe('services', () => {
  const editing = touching('write', { reads: ['file:docs'], writes: ['file:src'] });
  const fetching = touching('network', { reads: ['host:API.example.test'] });
  const building = touching('execute', { reads: ['command:make'] });
  const get =
    (url) =>
    ({ network }) =>
      network.fetch({ url, maxBytes: 9 });
  const run =
    (command) =>
    ({ process }) =>
      process.run({ command, args: [], maxOutputBytes: 9 });

  test.each([
    [
      editing,
      ({ workspace }) => workspace.read('./docs/a', { maxBytes: 9 }),
      ['read', { path: 'docs/a', maxBytes: 9 }],
    ],
    [editing, ({ workspace }) => workspace.write('docs/../src/a', ''), ['write', 'src/a']],
    [editing, ({ workspace }) => workspace.list('src', {}), ['list', 'src']],
    [fetching, get('https://api.example.test./a'), ['fetch', 'https://api.example.test./a']],
    // With 16 KiB more on either side of a cut, so that it need not go through a secret.
    [building, run('make'), ['run', { command: 'make', args: [], maxOutputBytes: 9 + 32 * 1024 }]],
    [
      {},
      ({ observations }) => observations.record({ at: new Date(0) }),
      ['observe', { at: '1970-01-01T00:00:00.000Z' }],
    ],
  ])('pass on a declared access (%#)', async (definition, use, access) => {
    expect((await inHandler(definition, use)).accesses).toEqual([access]);
  });

  test.each([
    [editing, ({ workspace }) => workspace.write('docs/a', '')],
    [editing, ({ workspace }) => workspace.write('src2/a', '')],
    [editing, ({ workspace }) => workspace.write('src/../key', '')],
    [editing, ({ workspace }) => workspace.read('link/key', { maxBytes: 9 })],
    [editing, ({ workspace }) => workspace.list('.', {})],
    [{ effect: 'read' }, ({ workspace }) => workspace.write('a', '')],
    [touching('read', { writes: ['file:a'] }), ({ workspace }) => workspace.write('a', '')],
    [fetching, get('https://other.example.test/')],
    [fetching, get('https://api.example.test@other.test/')],
    [building, run('other')],
  ])('refuse an undeclared access before it happens (%#)', async (definition, use) => {
    expect(await inHandler(definition, use)).toMatchObject({
      result: { code: 'undeclared_access', commit: 'not_committed' },
      accesses: [],
    });
  });

  test("hold a tool with no footprint to its agent's scopes", async () => {
    const use = ({ workspace }) => workspace.write('docs/a', '');
    const { result } = await inHandler({ effect: 'write' }, use, {
      capability: { writePaths: ['src'] },
    });
    expect(result.code).toBe('undeclared_access');
  });

  test('refuse a redirect to an undeclared host', async () => {
    const url = 'https://api.example.test/?redirect=https://other.test/';
    expect(await inHandler(fetching, get(url))).toMatchObject({
      result: { code: 'undeclared_access' },
      accesses: [['fetch', url]],
    });
  });

  test.each([undefined, 1n, NaN, 'x'.repeat(60_000)])(
    'refuse an observation that cannot be kept (%#)',
    async (note) => {
      expect(await inHandler({}, ({ observations }) => observations.record(note))).toMatchObject({
        result: { code: 'observation_invalid' },
        accesses: [],
      });
    },
  );

  describe.each([
    ['write', ({ workspace }) => workspace.write('a', '')],
    ['run', run('make')],
    ['fetch', get('https://example.test/')],
    ['record', ({ observations }) => observations.record('note')],
  ])('refuse to %s', (_, use) => {
    const refused = { result: { code: 'lease_revoked' }, accesses: [] };

    test('once the lease is revoked', async () => {
      const body = (call, { lease }) => (lease.revoke(), use(call));
      expect(await inHandler({ effect: 'execute' }, body)).toMatchObject(refused);
    });

    test('from the moment of an abort', async () => {
      const body = (call, { stop }) => (stop.abort(), use(call));
      expect(await inHandler({ effect: 'execute' }, body)).toMatchObject(refused);
    });

    test('after the handler has returned', async () => {
      await expect(use(await contextOf({ effect: 'execute' }))).rejects.toMatchObject(
        refused.result,
      );
    });
  });
});
