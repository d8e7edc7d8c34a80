import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createRuntime } from '@tollgate/runtime';
import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openJournal } from '../src/data-folder.ts';
import { keptFileOf } from '../src/service/checkpoint-files.ts';
import { checkpointWebhook } from '../src/service/checkpoint-webhook.ts';
import { openService } from '../src/service/service.ts';
import { startUpkeep } from '../src/service/upkeep.ts';
import { folderWith } from './folder.ts';

const SECRET = 'c2VjcmV0'.repeat(4);
const PATIENT = { timeout: 20_000 };
const ON_HOLD = expect.stringContaining('THE STORE IS ON HOLD');
const change = (runtime, sessionId) => runtime.note(sessionId, () => ({ topic: 'test', data: {} }));

function project(settings = '') {
  const warnings = [];
  const options = { ...folderWith(settings, { SECRET }), onWarning: (one) => warnings.push(one) };
  const at = (path) => join(options.cwd, path);
  async function serving(use = () => undefined) {
    const service = await openService(options);
    try {
      return await use(service.runtime);
    } finally {
      await service.close();
    }
  }
  /** As a database's own tools do it: the store is as it was, and is told nothing. */
  function backUp() {
    fs.copyFileSync(at('data/journal.db'), at('copy.db'));
    return () => {
      for (const suffix of ['', '-wal', '-shm'])
        fs.rmSync(at(`data/journal.db${suffix}`), { force: true });
      fs.copyFileSync(at('copy.db'), at('data/journal.db'));
    };
  }
  const holdAtStart = () => serving((runtime) => runtime.latestHold());
  const kept = at('data/checkpoints/sqlite.txt');
  return { options, warnings, at, kept, serving, backUp, holdAtStart };
}

async function receiver(statusOf = () => 200) {
  const posts = [];
  const server = createServer(async (request, response) => {
    posts.push(new Webhook(SECRET).verify(await text(request), request.headers));
    response.writeHead(statusOf(posts.length)).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const got = () => posts.map(({ data }) => data.checkpoint);
  return { url: `http://127.0.0.1:${server.address().port}`, posts, got };
}

test('a checkpoint is kept and posted at the start, after a change, and at shutdown', async () => {
  const { url, posts, got } = await receiver();
  const { serving, kept, warnings } = project(
    `server:\n  checkpoints: { everySeconds: 1, webhook: { url: "${url}", secretEnv: SECRET } }`,
  );
  await serving(async (runtime) => {
    await expect.poll(got, PATIENT).toHaveLength(1);
    await change(runtime, 'one');
    await expect.poll(got, PATIENT).toHaveLength(2);
    await change(runtime, 'two');
  });
  expect(got().map((note) => note.split('\n')[1])).toEqual(['0', '1', '2']);
  expect([posts[0].type, warnings]).toEqual(['checkpoint.signed', []]);
  expect([fs.readFileSync(kept, 'utf8'), fs.statSync(kept).mode & 0o777]).toEqual([
    got()[2],
    0o600,
  ]);
});

test('a delivery that failed is tried again with the newest checkpoint, and one that was taken is not', async () => {
  const { url, got } = await receiver((count) => (count <= 2 ? 503 : 200));
  const warn = vi.fn();
  const webhook = checkpointWebhook({ url, secret: SECRET }, warn);
  webhook.offer('old');
  await expect.poll(got, { ...PATIENT, interval: 1 }).toEqual(['old']);
  webhook.offer('new');
  await expect.poll(() => got().length, PATIENT).toBeGreaterThan(2);
  await webhook.close();
  webhook.offer('new');
  await webhook.close();
  expect([new Set(got().slice(1)), warn.mock.calls]).toEqual([new Set(['new']), []]);
});

describe('a store that has lost what a checkpoint had', () => {
  test('is on hold before anything runs, is reported once, and stays lifted', async () => {
    const { serving, backUp, holdAtStart, warnings } = project();
    await serving((runtime) => change(runtime, 'one'));
    const restore = backUp();
    await serving((runtime) => change(runtime, 'two'));
    expect([await holdAtStart(), warnings]).toEqual([undefined, []]);

    restore();
    await serving(async (runtime) => {
      expect((await runtime.latestHold()).reason).toContain('has lost leaves');
      await runtime.liftHold({ by: 'operator' });
    });
    expect([(await holdAtStart()).liftedBy, warnings]).toEqual([
      'operator',
      [ON_HOLD, 'The hold has been lifted by operator.'],
    ]);
  });

  test.each([
    ['that was kept under its old address', '', 'data/checkpoints/postgres-old.txt'],
    ['that it is given', 'server: { checkpoints: { file: mine.txt } }', 'mine.txt'],
  ])('is caught by one %s', async (_, settings, file) => {
    const { serving, backUp, holdAtStart, kept, at } = project();
    await serving((runtime) => change(runtime, 'one'));
    const restore = backUp();
    await serving((runtime) => change(runtime, 'two'));
    fs.writeFileSync(at(file), `\uFEFF${fs.readFileSync(kept, 'utf8').replaceAll('\n', '\r\n')}`);
    fs.rmSync(kept);
    fs.writeFileSync(at('tollgate.yaml'), settings);
    restore();
    expect((await holdAtStart()).reason).toContain('has lost leaves');
  });

  test('is caught while a service runs, before the kept checkpoint is replaced', async () => {
    const { serving, backUp, kept, warnings } = project();
    await serving((runtime) => change(runtime, 'one'));
    const restore = backUp();
    await serving((runtime) => change(runtime, 'two'));
    const later = fs.readFileSync(kept, 'utf8');
    restore();
    fs.rmSync(kept);
    await serving(async (runtime) => {
      await expect.poll(() => fs.existsSync(kept), PATIENT).toBe(true);
      await change(runtime, 'other');
      fs.writeFileSync(kept, later);
    });
    expect(warnings).toEqual([ON_HOLD]);
    expect(fs.readFileSync(kept, 'utf8').split('\n')[0]).not.toBe(later.split('\n')[0]);
  });
});

test.each([
  ['is damaged', async () => 'tollgate/0\nnonsense', /has no size/],
  ["is another key's", () => createRuntime({}).checkpoint(), /not signed by a trusted key/],
])('a kept file that %s is set aside, and the store held', async (_, make, problem) => {
  const { serving, holdAtStart, kept, warnings } = project();
  await serving();
  const bad = await make();
  fs.writeFileSync(kept, bad);
  expect((await holdAtStart()).reason).toMatch(problem);
  expect(warnings).toEqual([expect.stringMatching(problem), ON_HOLD]);
  expect(fs.readFileSync(/moved to (.*)\.$/.exec(warnings[0])[1], 'utf8')).toBe(bad);
});

test('a folder that takes no checkpoint is reported, and stops nothing', async () => {
  const { serving, at, warnings } = project();
  fs.mkdirSync(at('data'));
  fs.writeFileSync(at('data/checkpoints'), '');
  await serving((runtime) => change(runtime, 'one'));
  await serving((runtime) => change(runtime, 'two'));
  expect(warnings).toContainEqual(expect.stringContaining('No checkpoint could be kept.'));
});

test('each shared journal has its own file, whoever signs in to it', () => {
  const fileOf = (URL, schema) =>
    keptFileOf('/data', { journal: { urlEnv: 'URL', schema } }, { URL });
  const all = [
    fileOf('postgres://a:one@db/shop'),
    fileOf('postgres://a:one@db/shop', 'other'),
    fileOf('postgres://a:one@db/staging'),
    fileOf('postgres://a:one@db:6432/shop'),
    fileOf('postgres://a:one@/shop?host=/run/one'),
    fileOf('postgres://a:one@/shop?host=/run/two'),
    keptFileOf('/data', {}, {}),
  ];
  expect(new Set(all).size).toBe(all.length);
  expect(fileOf('postgres://b:two@db/shop?sslmode=require')).toBe(all[0]);
});

test('a backlog is indexed with no question asked', async () => {
  const { serving, at } = project();
  const journal = await openJournal(at('data'));
  const other = createRuntime({ journal });
  onTestFinished(() => other.close());
  await change(other, 'one');
  await other.drain();
  await journal.index.clear();
  expect(await journal.index.countMarks()).toBe(1);
  await serving(() => expect.poll(() => journal.index.countMarks(), PATIENT).toBe(0));
});

test('a large backlog is reported by tenths, and closing cuts it short', async () => {
  const warnings = [];
  let report;
  const runtime = {
    latestHold: async () => undefined,
    updateIndex: async ({ onProgress }) => void (report = onProgress),
  };
  const checkpoints = { checkAtStart: async () => undefined, take: async () => undefined };
  const upkeep = await startUpkeep({ runtime }, checkpoints, {}, (one) => warnings.push(one));
  report(64, 999);
  for (const done of [64, 128, 512, 576]) report(done, 5000);
  await upkeep.close();
  expect(() => report(640, 5000)).toThrow('aborted');
  expect(warnings).toEqual([64, 512].map((n) => `Indexing the store: ${n} of 5000 sessions.`));
});

test.each([
  ['everySeconds: 0', /:3: server.checkpoints.everySeconds: must be from 1/],
  ['file: absent.txt', /:3: server.checkpoints.file: The file cannot be read \(ENOENT\)/],
  ['file: tollgate.yaml', /:3: server.checkpoints.file: The checkpoint has no size/],
  ['webhook: { url: nowhere, secretEnv: SECRET }', /:3: server.checkpoints.webhook.url: must be/],
  ['webhook: { url: "http://127.0.0.1", secretEnv: UNSET }', /:3: .*secretEnv: set the/],
])('%s is refused with its line', async (setting, problem) => {
  const { serving } = project(`server:\n  checkpoints:\n    ${setting}`);
  await expect(serving()).rejects.toThrow(problem);
});
