import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { describe, expect, it, vi } from 'vitest';
import { call, everyPage, newFolder, REFUND, service } from './service.ts';
import { DAY, HOUR_MS, namesIn, withRefunds } from './shop-records.ts';

describe('a list', () => {
  it('is searched, filtered and counted within the caller’s reach', async () => {
    const { as, lead } = await withRefunds();
    const [chair] = (await lead.get('/v1/requests?search=chair')).items;
    await lead.post(`/v1/requests/${chair.id}/deny`);
    await as('only-run').post('/v1/calls', {
      tool: 'refund',
      args: { order: 'chair', amount: 401 },
      sessionId: 'chair',
    });
    for (const [who, path, names] of [
      ['lead', 'sessions?', 'chair,desk,lamp'],
      ['lead', 'sessions?search=LAMP', 'lamp'],
      ['lead', 'sessions?search=sofa', ''],
      ['lead', 'sessions?search=lamp+OR+desk', ''],
      ['lead', 'sessions?search=%22*', ''],
      ['lead', 'sessions?status=waiting', 'chair,desk'],
      ['lead', 'sessions?attribute=customer=ada', 'chair,lamp'],
      ['lead', 'sessions?attribute=customer=ada&attribute=region=eu', 'lamp'],
      ['lead', 'sessions?attribute=region=a=b', 'chair'],
      ['lead', `sessions?since=${DAY + HOUR_MS}&until=2026-03-01T02:00:00Z`, 'desk'],
      ['lead', 'sessions?since=2026-03-01T03:00:00%2B01:00', 'chair'],
      ['lead', 'sessions?until=2026-03-01', ''],
      ['runner', 'sessions?', 'desk,lamp'],
      ['runner', 'sessions?search=chair', ''],
      ['runner', 'sessions?attribute=customer=ada', 'lamp'],
      ['outsider', 'sessions?attribute=customer=ada', 'sofa,lamp'],
      ['lead', 'calls?status=success', 'lamp'],
      ['lead', 'calls?tool=refund&status=rejected', 'chair'],
      ['lead', 'calls?tool=pay', ''],
      ['lead', 'calls?sessionId=lamp', 'lamp'],
      ['lead', 'calls?search=30', ''],
      ['outsider', 'calls?search=30', 'lamp'],
      ['lead', 'requests?', 'desk,chair'],
      ['lead', 'requests?tool=refund&kind=approval&attribute=customer=bo', 'desk'],
      ['lead', 'requests?kind=question', ''],
      ['lead', 'requests?search=sofa', ''],
      ['outsider', 'requests?', 'sofa'],
    ]) {
      const page = await as(who).get(`/v1/${path}&count=true`);
      expect([namesIn(page), page.total], `${who} ${path}`).toEqual([names, page.items.length]);
    }
    expect(await lead.get('/v1/sessions')).not.toHaveProperty('total');
    const { next } = await lead.get('/v1/sessions?limit=1');
    expect((await lead.get(`/v1/sessions?limit=1&after=${next}&count=true`)).total).toBe(3);
  });

  it('refuses a query that it cannot take, and says which part', async () => {
    const { lead } = await service([]);
    for (const [path, message] of [
      ['sessions?attribute=customer', /^attribute.*KEY=VALUE/],
      ['sessions?attribute=a=1&attribute=a=2', /^attribute.*two values/],
      ['sessions?attribute=__proto__=1', /^attributes.*"__proto__"/],
      ['sessions?since=', /^since.*Unix milliseconds/],
      ['calls?until=2026-02-30', /^until.*Unix milliseconds/],
      ['calls?since=2026-03-01T09:00:00', /^since.*Unix milliseconds/],
      ['calls?after=~nonsense', /^after/],
      [`requests?search=${'x'.repeat(501)}`, /^search/],
      ['sessions?tenant=acme-2', /tenant/],
      ['sessions?caller=runner', /caller/],
    ]) {
      const { status, body } = await lead.send(`/v1/${path}`);
      expect([status, body.error?.message], path).toEqual([400, expect.stringMatching(message)]);
    }
  });

  it('takes a session out of reach as `after` no differently from one that does not exist', async () => {
    const { as } = await withRefunds();
    for (const [who, list, there, missing] of [
      ['runner', 'sessions', 'chair', 'none'],
      ['runner', 'sessions', '@acme:chair', '@acme:none'],
      ['lead', 'sessions', '@acme-2:sofa', '@acme-2:none'],
      ['lead', 'calls', '@acme-2:sofa', '@acme-2:none'],
      ['lead', 'requests', 'sofa', 'none'],
    ]) {
      const { status, body } = await as(who).send(`/v1/${list}?after=${there}`);
      expect([status, body]).toEqual([400, await as(who).get(`/v1/${list}?after=${missing}`)]);
    }
    const [{ cursor }] = (await as('outsider').get('/v1/sessions')).items;
    expect(namesIn(await as('runner').get(`/v1/sessions?after=${cursor}`))).toBe('desk,lamp');
  });

  it('pages by requests and by calls, a subagent’s too, whose session is not listed', async () => {
    const both = {
      calls: [1, 2].map((amount) => ({ name: 'refund', args: { order: '7', amount } })),
    };
    const runtime = {
      agents: { clerk: { description: 'Pays' } },
      policy: [{ tool: 'delegate', decision: 'allow' }],
    };
    const script = [call('delegate', { agent: 'clerk', task: 'Pay' }), both, 'Paid.', 'Done.'];
    const { lead, as } = await service(script, { runtime });
    const { id, sessionId, waiting } = await lead.run('waiting');
    expect(await everyPage(lead, '/v1/requests?limit=1')).toEqual(waiting.map((one) => [one]));
    expect(waiting).toHaveLength(2);
    for (const request of waiting) await as('treasurer').post(`/v1/requests/${request.id}/approve`);
    await lead.reach(id, 'completed');
    const pages = await everyPage(lead, '/v1/calls?limit=2');
    expect(pages.map((items) => items.map(({ tool }) => tool))).toEqual([
      ['refund', 'refund'],
      ['delegate'],
    ]);
    expect((await lead.get('/v1/sessions')).items).toMatchObject([{ sessionId }]);
  });

  it('shows no request that the index wrongly gives to the tenant', async () => {
    const { lead, runtime } = await withRefunds();
    const { requests } = runtime;
    vi.spyOn(runtime, 'requests').mockImplementation((query) =>
      requests({ ...query, tenant: undefined }),
    );
    expect(namesIn(await lead.get('/v1/requests'))).toBe('desk,chair');
  });

  it('leaves no search, attribute or cursor in the log or the metrics', async () => {
    const { lead, logs } = await withRefunds({ logLevel: 'info' });
    const { next } = await lead.get('/v1/sessions?limit=1');
    for (const list of ['sessions', 'calls', 'requests'])
      for (const after of [next, 'zebra', '~zebra'])
        await lead.send(`/v1/${list}?search=zebra&attribute=customer=zebra&after=${after}`);
    await lead.post('/v1/erasures', { attributes: { customer: 'zebra' } });
    await lead.post('/v1/erasures', { sessionId: 'zebra' });
    const written = logs.join() + (await lead.get('/metrics'));
    expect(logs.join()).toContain('/v1/erasures');
    expect(written).not.toContain('zebra');
    expect(written).not.toContain(next);
  });
});

/** Zeroes a page of the file that holds part of one session's events, and nothing else. */
function zeroPageWith(path, text) {
  const database = new DatabaseSync(path);
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  const { page_size: size } = database.prepare('PRAGMA page_size').get();
  database.close();
  const bytes = readFileSync(path);
  const start = Math.floor(bytes.indexOf(text.repeat(size / text.length - 2)) / size) * size;
  expect(start).toBeGreaterThan(0);
  writeFileSync(path, bytes.fill(0, start, start + size));
}

it.each(['before', 'after'])(
  'reports a session with a page zeroed %s it was indexed, and lists the rest',
  async (when) => {
    const path = join(newFolder(), 'journal.db');
    const first = await service(() => REFUND, { runtime: { journal: sqliteJournal(path) } });
    for (const [name, text] of Object.entries({ a: 'Go', b: 'harm'.repeat(20_000), c: 'Go' }))
      await first.as('runner').run('waiting', { text }, `/v1/sessions/${name}/executions`);
    await first.runtime.updateIndex();
    await first.engine.close();
    await first.runtime.close();
    zeroPageWith(path, 'harm');

    const journal = sqliteJournal(path);
    if (when === 'before') await journal.index.clear();
    const { as, lead, logs } = await service(() => 'Done.', { runtime: { journal } });
    const damaged = { sessionId: '@acme:b', code: 'journal_corrupt', message: expect.any(String) };
    // The first look may be the one that finds it.
    for (let looks = 0; looks < 2; looks++) {
      const page = await lead.get('/v1/requests');
      expect([namesIn(page), page.damaged]).toEqual(['a,c', [damaged]]);
      expect(JSON.stringify(page)).not.toContain('journal.db');
    }
    expect(logs.join()).toContain(path);
    expect(await as('outsider').get('/v1/requests')).toEqual({ items: [], damaged: [] });
    expect(namesIn(await lead.get('/v1/sessions?status=damaged'))).toBe('b');

    const verified = (await lead.post('/v1/verify')).body;
    expect(verified.problems).toEqual([damaged]);
    const erasure = await lead.post('/v1/erasures', { sessionId: 'b', dryRun: true });
    expect(erasure.status).toBe(200);
    expect(JSON.stringify([verified, erasure.body])).not.toContain('journal.db');
    const [request] = (await lead.get('/v1/requests')).items;
    expect((await lead.post(`/v1/requests/${request.id}/approve`)).status).toBe(202);
  },
);
