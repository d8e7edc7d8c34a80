import { toolFailure } from '@tollgate/runtime';
import { describe, expect, test, vi } from 'vitest';
import { call, deferred, pay } from '../runs/fixtures.ts';
import { by, dumpOf, idsOf, office, outage } from './office.ts';

const ann = { attributes: { customer: 'ann', tier: 2 } };
const bob = { attributes: { customer: 'bob' }, authority: { tenant: 'acme', caller: 'shop' } };

describe('calls', () => {
  test('answer which refunds a customer got in a week, newest first', async () => {
    const { runtime, refund, clock } = office();
    await refund('old', 1, ann);
    const since = (clock.time += 86_400_000);
    const made = [await refund('a', 2, ann), await refund('b', 3, bob), await refund('c', 4, ann)];
    await runtime.call({ tool: 'lookup', args: {}, sessionId: 'c' });

    const { items, next } = await runtime.calls({ tool: 'refund', ...ann, since });
    expect(items).toMatchObject([
      { sessionId: 'c', id: made[2].callId, status: 'success', requestedArgs: { amount: 4 } },
      { sessionId: 'a', id: made[0].callId },
    ]);
    expect(next).toBeUndefined();
    expect(items[1]).toMatchObject(JSON.parse(JSON.stringify((await runtime.receipts('a'))[0])));
    expect(await runtime.count('calls', { attributes: { tier: '2' } })).toBe(4);
    expect(idsOf((await runtime.calls({ until: since })).items)).toEqual(['old']);
    expect(idsOf((await runtime.calls({ tenant: 'acme', caller: 'shop' })).items)).toEqual(['b']);
    expect(await runtime.count('calls', { tenant: 'acme', caller: 'other' })).toBe(0);
    expect(await runtime.count('calls', { sessionId: 'c' })).toBe(2);
  });

  test('show each call once, as it stands now', async () => {
    const fails = { execute: () => toolFailure('The bank said no.') };
    const { runtime, refund } = office([], { runtime: { tool: fails } });
    const statuses = async () => (await runtime.calls()).items.map(({ status }) => status);
    const { waiting } = await refund('s', 250);
    expect(await statuses()).toEqual([]);
    await runtime.deny(waiting[0].id, by);
    await runtime.advance('s');
    await refund('s');
    expect(await statuses()).toEqual(['failure', 'rejected']);

    const [failed] = (await runtime.calls({ status: 'failure' })).items;
    await runtime.settle(failed.settleId, { ...by, outcome: 'happened' });
    expect(await statuses()).toEqual(['success', 'rejected']);
    expect(await runtime.count('calls', { status: 'failure' })).toBe(0);
  });

  test('page in one order while more are made, even within one millisecond', async () => {
    const { runtime, refund } = office([], { runtime: { now: () => 5000 } });
    for (const sessionId of 'bbacbca') await refund(sessionId);
    const all = (await runtime.calls()).items.map(({ id }) => id);
    const paged = [];
    let after;
    do {
      const page = await runtime.calls({ after, limit: 2 });
      paged.push(...page.items.map(({ id }) => id));
      after = page.next;
      await refund('z');
    } while (after);
    expect([paged, all.length]).toEqual([all, 7]);
  });
});

describe('sessions', () => {
  test('keep their place when they change, and a cursor outlives its session', async () => {
    const { runtime, refund } = office();
    for (const sessionId of ['m', 'z', 'a', 'k']) await refund(sessionId);
    const page = await runtime.sessions({ limit: 2 });
    await refund('m');
    await runtime.deleteSession('a');
    expect(idsOf(page)).toEqual(['k', 'a']);
    expect(idsOf(await runtime.sessions({ after: page[1].cursor }))).toEqual(['z', 'm']);
    await expect(runtime.sessions({ after: 'a' })).rejects.toMatchObject({
      code: 'request_invalid',
      message: expect.stringContaining('cursor'),
    });
  });

  test('are filtered and counted by status', async () => {
    const [asked, held] = [deferred(), deferred()];
    const { runtime, open, refund } = office(
      ({ messages: [{ text }] }) => {
        if (text === 'fail') throw outage();
        return text === 'spin' ? call('lookup') : 'Done.';
      },
      { runtime: { limits: { maxSteps: 2 } } },
    );
    await runtime.run({ sessionId: 'done', text: 'Go' });
    await runtime.run({ sessionId: 'outage', text: 'fail' });
    await runtime.run({ sessionId: 'spent', text: 'spin' });
    await runtime.submit({ sessionId: 'queued', text: 'Go' });
    await refund('asks', 250);
    const busy = open({ tool: { after: () => (asked.resolve(), held.promise) } });
    const running = refund('busy', 20, {}, busy);
    await asked.promise;

    const expected = {
      idle: ['done'],
      failed: ['spent', 'outage'],
      waiting: ['asks'],
      running: ['busy'],
      interrupted: ['queued', 'outage'],
      due: ['busy', 'queued'],
    };
    for (const [status, ids] of Object.entries(expected)) {
      expect(idsOf(await runtime.sessions({ status })), status).toEqual(ids);
      expect(await runtime.count('sessions', { status }), status).toBe(ids.length);
    }
    held.resolve();
    await running;
  });

  test('of subagents belong to whoever began the one at their top', async () => {
    const agents = { clerk: { description: 'Pays', instructions: 'Pay' } };
    const steps = [call('delegate', { agent: 'clerk', task: 'Pay' }), pay(5), 'Paid.', 'Done.'];
    const policy = [{ tool: '*', decision: 'allow' }];
    const { runtime } = office(steps, { runtime: { agents, policy } });
    await runtime.run({ sessionId: 'top', text: 'Go', ...bob });
    const own = { tenant: 'acme', caller: 'shop', attributes: bob.attributes };
    expect(await runtime.sessions(own)).toMatchObject([{ kind: 'subagent' }, { title: 'Go' }]);
    expect(idsOf(await runtime.sessions({ kind: ['agent', 'calls'] }))).toEqual(['top']);
  });
});

describe('a search', () => {
  async function searched() {
    const { runtime, refund } = office([pay(20, 'A-1042'), 'Your Café is on its way.', 'はい']);
    await runtime.run({
      sessionId: 'ticket-7',
      text: 'Refund NOT received,\nann@example.com',
      ...ann,
    });
    await runtime.run({ sessionId: 'tokyo', text: '東京の注文を返金してください' });
    await refund('asks', 250, bob);
    return { runtime, found: async (search) => idsOf(await runtime.sessions({ search })) };
  }

  test('finds whole words of messages, arguments, results, attributes and ids', async () => {
    const { runtime, found } = await searched();
    for (const text of [
      'ANN@example.com',
      'a-1042',
      'paid 20',
      'cafe',
      'ticket-7',
      ' received  refund',
    ])
      expect(await found(text), text).toEqual(['ticket-7']);
    expect(await found('注文')).toEqual(['tokyo']);
    expect(await found('bob')).toEqual(['asks']);
    expect(await found('rece')).toEqual([]);
    expect(await found('cafe bob')).toEqual([]);
    expect(await found('  ')).toHaveLength(3);
    expect(idsOf((await runtime.calls({ search: '1042 ann' })).items)).toEqual(['ticket-7']);
    expect(idsOf((await runtime.requests({ search: '250' })).items)).toEqual(['asks']);
    expect(await runtime.count('requests', { search: '1042' })).toBe(0);
  });

  test('finds a word after a backslash, whether or not that is an escape, and in any typeface', async () => {
    const tool = { execute: () => ({ note: 'paid\nlate' }) };
    const { runtime } = office([], { runtime: { tool } });
    await runtime.call({ tool: 'refund', args: { order: 'CORP\\robert 𝐀𝐧𝐧', amount: 1 } });
    for (const search of ['robert', 'corp\\Robert', 'ann', 'late'])
      for (const list of ['sessions', 'calls'])
        expect(await runtime.count(list, { search }), search).toBe(1);
  });

  test('is text, and never a query language', async () => {
    const { runtime, found } = await searched();
    for (const text of [
      'refund NOT received',
      '"received',
      'received*',
      '(-refund) ^received:',
      'not\0',
    ])
      expect(await found(text), text).toEqual(['ticket-7']);
    for (const text of [
      'cafe OR bob',
      'NEAR(cafe bob)',
      '*',
      '%',
      "' OR 1=1 --",
      '\ud800',
      'tenant acme',
    ])
      expect(await found(text), text).toEqual([]);
    const refused = { code: 'request_invalid' };
    await expect(found('x '.repeat(300))).rejects.toMatchObject(refused);
    await expect(runtime.calls({ status: 'paid' })).rejects.toMatchObject(refused);
    await expect(runtime.calls({ serach: 'x' })).rejects.toMatchObject(refused);
    await expect(runtime.calls({ after: '~1.c1.%%' })).rejects.toMatchObject(refused);
  });
});

describe('open requests', () => {
  test('come oldest first, in pages, and go as soon as they are answered', async () => {
    const { runtime, open, refund } = office();
    const ids = [];
    for (const sessionId of 'zaza') ids.push((await refund(sessionId, 250)).waiting[0].id);
    const first = await runtime.requests({ limit: 3 });
    const rest = await runtime.requests({ after: first.next });
    expect([...first.items, ...rest.items].map(({ id }) => id)).toEqual(ids);

    // Its holder has not read the answer yet.
    await open().journal.claim('z');
    await runtime.deny(ids[0], by);
    expect(await runtime.count('requests', { requestKind: 'approval' })).toBe(3);
    expect((await runtime.waiting()).map(({ id }) => id)).toEqual(ids.slice(1));
  });

  test('are read from the signed journal, whatever the index says', async () => {
    const { runtime, refund, sql } = office();
    await refund('s', 250);
    await runtime.updateIndex();
    sql(`UPDATE index_entries SET body = replace(body, '250', '1')  WHERE key = 's'`);
    expect((await runtime.requests()).items).toMatchObject([{ args: { amount: 250 } }]);
  });

  test('of a session that is damaged are reported, hide no others, and come back when it mends', async () => {
    const { runtime, open, refund, sql } = office();
    for (const sessionId of ['a', 'b']) await refund(sessionId, 250, ann);
    await runtime.updateIndex();
    const change = (from, to) =>
      sql(`UPDATE events SET body = replace(body, ?, ?) WHERE session_id = 'a'`, from, to);
    change('"refund"', '"rebate"');
    const other = open();
    for (let asked = 0; asked < 2; asked++) {
      const { items, damaged } = await other.requests();
      expect([idsOf(items), damaged]).toMatchObject([
        ['b'],
        [{ sessionId: 'a', code: 'journal_invalid' }],
      ]);
    }
    expect(idsOf(await other.sessions({ status: 'damaged', ...ann }))).toEqual(['a']);
    change('"rebate"', '"refund"');
    expect(await open().requests()).toMatchObject({ items: { length: 2 }, damaged: [] });
  });
});

describe('the index', () => {
  test("follows a process's own commits with no question asked, and its last ones as it closes", async () => {
    const { runtime, open, refund, sql } = office();
    const marked = () => sql('SELECT session_id FROM index_marks').length;
    await refund('a');
    await vi.waitFor(() => expect(marked()).toBe(0), { timeout: 60_000 });
    const other = open();
    await refund('b', 20, {}, other);
    await other.close();
    expect([marked(), (await runtime.journal.log.head()).size]).toEqual([0, 2]);
  });

  test('is rebuilt the same, with progress, and logs nothing again', async () => {
    const { runtime, refund, sql } = office();
    for (let made = 0; made < 100; made++) await refund(`s${made % 70}`, made % 9 ? 20 : 250);
    const checkpoint = await runtime.checkpoint();
    const live = dumpOf(sql);
    const progress = [];
    await runtime.updateIndex({ rebuild: true, onProgress: (...told) => progress.push(told) });
    expect(progress).toEqual([
      [64, 70],
      [70, 70],
    ]);
    expect(dumpOf(sql)).toEqual(live);
    expect(await runtime.checkpoint()).toBe(checkpoint);
  });

  test('goes on answering when the log cannot be extended, and logs what it missed once it can', async () => {
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
    const { runtime, refund, sql } = office();
    await refund('a');
    await runtime.checkpoint();
    sql('UPDATE log SET size = 2');
    await refund('a');
    await refund('b');
    expect(await runtime.count('calls')).toBe(3);
    expect(warn.mock.calls[0][0]).toContain('Calls are not being logged');
    await expect(runtime.checkpoint()).rejects.toMatchObject({ code: 'log_invalid' });
    sql('UPDATE log SET size = 1');
    expect(await runtime.verifyAll()).toMatchObject({ ok: true, leaves: 3 });
  });
});
