import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { crashAtEveryPoint, scriptedModel } from '@tollgate/testing';
import { Credential } from '@tollgate/types';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { createRuntime, memoryJournal, toolFailure, toolResult } from '../../src/index.ts';
import { call, desk, SESSION, tool, waitingDesk } from './desk.ts';

const SECRET = 'madeup/Qx7"hush';
const ALLOW = [{ decision: 'allow' }];

afterEach(() => vi.unstubAllEnvs());

/** All that the model was sent, and that the journal, its export and its receipts hold. */
async function everything({ model, runtime, receipts }) {
  return JSON.stringify([model.requests, await runtime.export(SESSION), await receipts()]);
}

const throwing = (message) => () => {
  throw new Error(message);
};

describe('a secret of the environment is neither stored nor shown', () => {
  test.each([
    ['a result', { execute: () => ({ token: SECRET }) }],
    ['an error', { execute: throwing(`401 for /v1?k=${encodeURIComponent(SECRET)}`) }],
    ["an unknown outcome's reason", { execute: throwing(`socket hang up, with ${SECRET}`) }],
    [
      'a code or an advice',
      { execute: () => toolFailure('No', { code: SECRET, followUp: SECRET }) },
    ],
    ['an artifact', { execute: () => toolResult('ok', { artifacts: [{ [SECRET]: SECRET }] }) }],
    ['an observation', { execute: (_, { observations }) => observations.record([SECRET]) }],
    ["a footprint's error", { footprint: throwing(SECRET) }],
    ["a schema's error", { input: z.object({}).transform(throwing(SECRET)) }],
    ['a default', { input: z.object({ key: z.string().default(SECRET) }) }],
    [
      'an advice that is cut',
      { execute: () => toolResult('', { followUp: '.'.repeat(488) + SECRET }) },
    ],
    [
      'a reconciled result',
      { execute: throwing('No'), reconcile: () => ({ outcome: 'happened', result: SECRET }) },
    ],
  ])('in %s', async (_, definition) => {
    vi.stubEnv('SHOP_TOKEN', SECRET);
    const tools = [tool('act', 'external', definition)];
    const rig = desk([[call('act')], [call('act')]], { tools, policy: ALLOW });
    await rig.run();
    expect(await everything(rig)).toContain('[redacted]');
    expect(await everything(rig)).not.toMatch(/madeup|Qx7|hush/);
  });

  test('in a result that comes too late', async () => {
    vi.stubEnv('SHOP_TOKEN', SECRET);
    const execute = (_, { signal }) =>
      new Promise((resolve) => signal.addEventListener('abort', () => resolve(sleep(20, SECRET))));
    const tools = [tool('act', 'external', { execute, timeoutMs: 1 })];
    const rig = desk([[call('act')]], { tools, policy: ALLOW });
    await rig.run();
    await vi.waitFor(async () => expect((await rig.receipts())[0].lateResult).toBeDefined(), 9000);
    expect((await rig.receipts())[0].lateResult.output).toBe('[redacted]');
  });

  test("in a person's words, a policy's error or a model's", async () => {
    vi.stubEnv('SHOP_TOKEN', SECRET);
    const rig = await waitingDesk();
    await rig.runtime.deny(rig.id, { by: 'ann', reason: `Not with ${SECRET}` });
    await rig.runtime.steer(SESSION, { text: `Use ${SECRET}` });
    await rig.resume();
    const model = { name: 'broken', generate: throwing(`Refused ${SECRET}`) };
    const request = { sessionId: SESSION, text: `Try ${SECRET}`, quotes: [{ text: SECRET }] };
    const { failure } = await rig.open({ model }).run(request);
    expect(failure.message).toBe('Refused [redacted]');
    expect(await everything(rig)).not.toContain('hush');

    const undecided = desk([[call('refund', { order: '7', amount: 1 })]], {
      policy: { version: '1', decide: throwing(SECRET) },
    });
    await undecided.run();
    expect(await everything(undecided)).not.toContain('hush');
  });
});

test("the application's secrets and a URL's password go, and short ones blank nothing", async () => {
  const said = `a ${SECRET} and the second-secret of postgres://app:pw9@db`;
  const tools = [tool('look', 'read', { execute: throwing(said) })];
  const secrets = [SECRET, new Credential('second-secret'), '', 'a', 'the', undefined];
  const rig = desk([[call('look')]], { tools, secrets });
  await rig.run();
  expect(rig.told()[0]).toContain(
    'a [redacted] and the [redacted] of postgres://app:[redacted]@db',
  );
});

test('an action may not write back the marker that the model was shown', async () => {
  const saved = [];
  const tools = [
    tool('look', 'read', { execute: () => `key: ${SECRET}` }),
    tool('save', 'external', { execute: ({ text }) => void saved.push(text) }),
  ];
  const steps = [
    [call('save', { text: 'the word [redacted]' })],
    [call('look')],
    [call('save', { text: 'key: [redacted]\nport: 1' })],
  ];
  const rig = desk(steps, { tools, secrets: [SECRET], policy: ALLOW });
  await rig.run();
  expect(saved).toEqual(['the word [redacted]']);
  expect(rig.told()[2]).toContain('stands for a secret');
});

describe('a value that a transform makes', () => {
  async function connecting(input, args, options = {}) {
    const ran = [];
    const execute = (given) => (ran.push(given), `Connected with ${JSON.stringify(given)}`);
    const tools = [tool('connect', 'external', { input, execute })];
    return { ran, ...(await waitingDesk({ tools, ...options }, [[call('connect', args)]])) };
  }
  const reference = z.string().transform(() => SECRET);

  test.each([
    ['a field', z.object({ password: reference }), { password: 'vault:db' }],
    [
      'a default',
      z.object({
        password: z
          .string()
          .default('vault:db')
          .transform(() => SECRET),
      }),
      {},
    ],
    [
      'an object',
      z.object({ db: z.string().transform(() => ({ password: SECRET })) }),
      { db: 'vault:db' },
    ],
    ['a list', z.object({ all: z.array(reference) }), { all: ['vault:db'] }],
    [
      'the whole, beside a generated default',
      z
        .object({ id: z.string().default(randomUUID), name: z.string() })
        .transform(({ id }) => ({ id, password: SECRET })),
      { name: 'vault:db' },
    ],
  ])('of %s reaches the handler in a later process, and no record', async (_, input, args) => {
    const rig = await connecting(input, args);
    await rig.runtime.approve(rig.id, { by: 'ann' });
    expect((await rig.open().resume(SESSION)).status).toBe('completed');
    expect(JSON.stringify(rig.ran)).toContain('hush');
    expect(rig.ran[0].id).toBe(rig.request.args.id);
    expect(JSON.stringify(rig.request) + (await everything(rig))).not.toContain('hush');
  });

  test('is seen by conditions, and the approver is told what they do not see', async () => {
    const input = z.object({
      password: reference,
      amount: z.number().transform((dollars) => dollars * 100),
      region: z.string().trim().toUpperCase(),
    });
    const policy = [
      { decision: 'allow' },
      { tool: 'connect', when: 'args.password.startsWith("madeup")', decision: 'ask' },
    ];
    const args = { password: 'vault:db', amount: 2.5, region: ' eu ' };
    const { request, runtime } = await connecting(input, args, { policy });
    expect(request.args).toEqual({ password: 'vault:db', amount: 250, region: 'EU' });
    expect(request.reason).toContain('For password, the tool gets a value that is not shown');
    expect(await runtime.replayPolicy(SESSION)).toEqual([]);
  });

  test('is part of what was approved', async () => {
    let account = 'DE11 2222';
    const input = z.object({ to: z.string().transform(() => account) });
    const rig = await connecting(input, { to: 'landlord' });
    await rig.runtime.approve(rig.id, { by: 'ann' });
    account = 'DE99 8888';
    await rig.resume();
    expect(rig.ran).toEqual([]);
    expect(rig.told()[0]).toContain('Make the call again');
  });
});

describe.each([
  [
    'zod',
    z.object({
      user: z.string(),
      login: z.object({ pin: z.string().min(4).meta({ writeOnly: true }) }),
    }),
  ],
  [
    'JSON Schema',
    {
      type: 'object',
      properties: {
        user: { type: 'string' },
        login: { properties: { pin: { $ref: '#/$defs/pin' } } },
      },
      $defs: {
        pin: { anyOf: [{ type: 'string', minLength: 4, writeOnly: true }, { type: 'null' }] },
      },
    },
  ],
])('a writeOnly argument in %s', (_, input) => {
  function enrolling(pin) {
    const ran = [];
    const execute = (args) => (ran.push(args), `Set ${args.login.pin} for ${args.user}`);
    const tools = [tool('enrol', 'external', { input, execute })];
    return { ran, ...desk([[call('enrol', { user: 'bo', login: { pin } })]], { tools }) };
  }

  test('survives an edit and a restart, and is in no record', async () => {
    const rig = enrolling('p-hush');
    const [{ id, args }] = (await rig.run()).waiting;
    expect(args).toEqual({ user: 'bo', login: { pin: '[redacted]' } });
    await rig.runtime.approve(id, { by: 'ann', args: { ...args, user: 'cy' } });
    await rig.open().resume(SESSION);
    expect(rig.ran).toEqual([{ user: 'cy', login: { pin: 'p-hush' } }]);
    expect(rig.told()[0]).toContain('Set [redacted] for cy');
    expect(await everything(rig)).not.toContain('hush');
  });

  test('may be typed by an approver, and is gone when the turn ends', async () => {
    const rig = enrolling('p-hush');
    const [{ id }] = (await rig.run()).waiting;
    await rig.runtime.approve(id, { by: 'ann', args: { user: 'bo', login: { pin: 'q-hush' } } });
    const keys = JSON.stringify(await rig.runtime.events(SESSION)).match(/(?<="keptApart":")\w+/g);
    const kept = () => Promise.all(keys.map((key) => rig.journal.blobs.get(SESSION, key)));
    expect(await kept()).toEqual([expect.anything(), expect.anything()]);
    await rig.open().resume(SESSION);
    expect(rig.ran).toEqual([{ user: 'bo', login: { pin: 'q-hush' } }]);
    expect(await everything(rig)).not.toContain('hush');
    expect(await kept()).toEqual([undefined, undefined]);
  });

  test('is not quoted when it is invalid', async () => {
    const rig = enrolling('§§');
    await rig.run();
    expect(rig.told()[0]).toContain('login.pin');
    expect(await everything(rig)).not.toContain('§');
  });
});

describe('what a transform makes anew each time', () => {
  async function approvedLater(input, args) {
    const ran = [];
    const tools = [
      tool('act', 'external', { input, execute: (given) => (ran.push(given), given) }),
    ];
    const rig = await waitingDesk({ tools }, [[call('act', args)]]);
    await rig.runtime.approve(rig.id, { by: 'ann' });
    await rig.open().resume(SESSION);
    return { ran, ...rig };
  }

  test('is recorded and kept, if it is an id', async () => {
    const input = z.object({}).transform(() => ({ requestId: randomUUID() }));
    const { ran, request } = await approvedLater(input, {});
    expect(ran).toEqual([request.args]);
  });

  test('is not, if it is a leased password', async () => {
    const input = z.object({ db: z.string().transform(() => `hush-${randomUUID()}`) });
    const rig = await approvedLater(input, { db: 'vault:db' });
    expect(rig.ran).toEqual([{ db: expect.stringContaining('hush') }]);
    expect(await everything(rig)).not.toContain('hush');
  });

  test('does not blank a result, if it only adds to what was given', async () => {
    const input = z.object({ name: z.string().transform((name) => `/srv/reports/${name}`) });
    expect((await approvedLater(input, { name: 'may.csv' })).told()[0]).toContain(
      '/srv/reports/may.csv',
    );
  });
});

describe('a call with secret arguments', () => {
  const input = z.object({
    pin: z.string().meta({ writeOnly: true }),
    password: z.string().transform(() => SECRET),
  });
  const act = (pin) => [call('act', { pin, password: 'vault:db' })];
  const footprint = ({ password }) => ({ writes: [`db:${password}`] });

  test('is a repeat only if they are the same', async () => {
    const tools = [tool('act', 'external', { input, footprint })];
    const rig = desk([act('1-hush'), act('2-hush'), act('1-hush')], { tools, policy: ALLOW });
    const { waiting } = await rig.run();
    expect((await rig.receipts()).map(({ outcome }) => outcome.status)).toEqual([
      'success',
      'success',
    ]);
    expect(waiting).toMatchObject([{ repeats: 1 }]);
    expect(await everything(rig)).not.toContain('hush');
  });

  test('is reconciled with their real values when it is retried', async () => {
    const asked = [];
    const reconcile = (args) => (asked.push(args), { outcome: 'happened', result: 'Set' });
    const tools = [tool('act', 'external', { input, execute: throwing('No'), reconcile })];
    const rig = desk([act('1-hush'), act('1-hush')], { tools, policy: ALLOW });
    expect((await rig.run()).status).toBe('completed');
    expect(asked).toEqual([{ pin: '1-hush', password: SECRET }]);
    expect(await everything(rig)).not.toContain('hush');
  });

  test('survives a crash at every write', async () => {
    const outcomes = await crashAtEveryPoint(() => {
      const ran = [];
      const model = scriptedModel(({ messages }) =>
        messages.length === 1 ? { calls: act('1-hush') } : 'Done',
      );
      const execute = (args) => void ran.push(args);
      const reconcile = () => ({ outcome: ran.length > 0 ? 'happened' : 'not_happened' });
      const tools = [tool('act', 'external', { input, execute, reconcile })];
      return {
        journal: memoryJournal(),
        start: (journal) => createRuntime({ model, tools, policy: ALLOW, journal }),
        request: { text: 'Go' },
        actions: () => ran,
      };
    });
    expect(outcomes.length).toBeGreaterThan(4);
    for (const { actions } of outcomes)
      expect(actions).toEqual([{ pin: '1-hush', password: SECRET }]);
  });
});

test("a subagent's mark may not be written by its parent", async () => {
  const look = tool('look', 'read', { execute: () => SECRET });
  const model = scriptedModel([{ calls: [call('look')] }, 'It is [redacted]']);
  const steps = [
    [call('delegate', { agent: 'scout', task: 'Look' })],
    [call('save', { text: '[redacted]' })],
  ];
  const agents = { scout: { model, tools: [look] } };
  const rig = desk(steps, {
    tools: [tool('save', 'external')],
    agents,
    secrets: [SECRET],
    policy: ALLOW,
  });
  await rig.run();
  expect(rig.told()[1]).toContain('stands for a secret');
});

describe('a known secret that a model or the application gives is not stored', () => {
  async function stored(options, work = () => undefined) {
    const runtime = createRuntime({ journal: memoryJournal(), secrets: [SECRET], ...options });
    const result = await runtime.run({ sessionId: SESSION, text: 'Go' });
    await work(runtime);
    const all = JSON.stringify([result, await runtime.export(SESSION)]);
    expect(all).not.toContain('hush');
    return { result, all };
  }

  test('in an answer, or the reasoning before it', async () => {
    const model = scriptedModel([{ reasoning: `So ${SECRET}`, text: `It is ${SECRET}.` }]);
    expect((await stored({ model })).result.finalOutput).toBe('It is [redacted].');
  });

  test('in a note', async () => {
    const note = (runtime) => runtime.note(SESSION, () => ({ topic: 'a', data: { at: SECRET } }));
    expect((await stored({ model: scriptedModel(['Done']) }, note)).all).toContain('[redacted]');
  });
});
