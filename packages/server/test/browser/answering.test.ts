import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { localWorkspace } from '@tollgate/adapter-local';
import { memoryJournal } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { call, failing, held, service, tokenOf, until } from '../service.ts';
import { inspect, launch, visit } from './visit.ts';

vi.setConfig({ testTimeout: 180_000 });
const browser = await launch();
afterAll(() => browser.close());

const refund = (order) => call('refund', { order, amount: 5 });
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const cardOf = (page, text) => page.getByRole('article').filter({ hasText: text });

/** A server whose scripted model follows each task's steps, with the inbox open in a tab. */
async function inbox(tasks, options?) {
  const served = await service(({ messages }) => {
    const step = messages.filter(({ role }) => role === 'assistant').length;
    return tasks[messages[0].text][step] ?? 'Done.';
  }, options);
  const start = (text, status = 'waiting', caller = 'runner') =>
    served.as(caller).run(status, { text }, `/v1/sessions/${text}/executions`);
  async function open() {
    const page = await visit(browser, served.server, `#token=${tokenOf('lead')}`);
    const answers = [];
    page.on('request', (sent) => sent.method() === 'POST' && answers.push(sent.url()));
    return { page, answers };
  }
  return { ...served, start, open };
}

async function twoRefunds() {
  const served = await inbox({ first: [refund('A')], second: [refund('B')] });
  const [first] = (await served.start('first')).waiting;
  await served.start('second');
  return { ...served, first, ...(await served.open()) };
}

/** Rests the pointer on a button, once that works. */
async function pointAt(target) {
  await target.click({ trial: true });
  await target.hover();
}

/** Clicks a card's first button in the very moment that the page comes to hold, or lose, a text. */
async function clickWhen(page, text, isThere) {
  await page.evaluate(
    ([text, isThere]) => {
      globalThis.clicked = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (document.querySelector('main').textContent.includes(text) !== isThere) return;
          observer.disconnect();
          setTimeout(() => resolve(document.querySelector('.request button').click()));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      });
    },
    [text, isThere],
  );
  return () => page.evaluate(() => globalThis.clicked);
}

/** Waits for the first card to take answers, by when any earlier click has been sent. */
const isReady = (page) => page.locator('.request button').first().click({ trial: true });

describe('a click or a key answers no card that has not been seen', () => {
  it.each([
    ['Approve', 'Approve'],
    ['Deny this call', 'Approve'],
    ['It happened', 'It happened'],
  ])('after a double click on "%s"', async (name, next) => {
    const isSettling = name === 'It happened';
    const step = (order) => (isSettling ? call('pay', {}) : refund(order));
    const tools = [failing({ timeoutMs: 1, execute: () => new Promise(() => {}) })];
    const runtime = { tools, policy: [{ tool: 'pay', decision: 'allow' }] };
    const { start, open } = await inbox({ first: [step('A')], second: [step('B')] }, { runtime });
    for (const text of ['first', 'second']) await start(text, isSettling ? 'completed' : 'waiting');
    const { page, answers } = await open();
    const first = cardOf(page, 'first');
    if (name === 'Deny this call') await button(first, 'Deny').click();
    await pointAt(button(first, name));
    await page.mouse.down();
    await page.mouse.up();
    await first.waitFor({ state: 'detached' });
    // However slow the second click is, and wherever the next card's button has come to stand.
    await pointAt(button(page, next));
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await isReady(page);
    expect(answers).toHaveLength(1);
    await button(page, next).click();
    await until(() => expect(answers).toHaveLength(2));
  });

  it('after a colleague’s answer has shifted the list', async () => {
    const { page, answers, as, first } = await twoRefunds();
    await pointAt(button(cardOf(page, 'second'), 'Approve'));
    const clicked = await clickWhen(page, 'first', false);
    await as('treasurer').post(`/v1/requests/${first.id}/deny`);
    await clicked();
    await isReady(page);
    expect(answers).toEqual([]);
  });

  it('when it has just arrived, or its content has changed', async () => {
    const runtime = { policy: [{ tool: 'refund', decision: 'ask', approvers: 2 }] };
    const { start, open, as } = await inbox({ first: [refund('A')] }, { runtime });
    const { page, answers } = await open();
    await page.getByText('Nothing needs you').waitFor();
    let clicked = await clickWhen(page, 'refund', true);
    const [{ id }] = (await start('first')).waiting;
    await clicked();
    await isReady(page);
    clicked = await clickWhen(page, 'treasurer', true);
    await as('treasurer').post(`/v1/requests/${id}/approve`);
    await clicked();
    await isReady(page);
    expect(answers).toEqual([]);
  });

  it('while Enter is held down', async () => {
    const { page, answers } = await twoRefunds();
    const deny = button(cardOf(page, 'first'), 'Deny');
    await pointAt(deny);
    await deny.focus();
    for (let repeats = 0; repeats < 3; repeats++) await page.keyboard.down('Enter');
    await button(cardOf(page, 'second'), 'Approve').focus();
    await pointAt(button(cardOf(page, 'second'), 'Approve'));
    await page.keyboard.down('Enter');
    await isReady(page);
    expect(answers).toEqual([]);
  });

  // A headless tab is never hidden, so the test sends what the browser would.
  it('when its tab or window has just come back', async () => {
    const { page, answers } = await twoRefunds();
    for (const type of ['visibilitychange', 'focus']) {
      await isReady(page);
      await page.evaluate((type) => {
        (type === 'focus' ? window : document).dispatchEvent(new Event(type));
        document.querySelector('.request button').click();
      }, type);
    }
    await isReady(page);
    expect(answers).toEqual([]);
  });
});

it('shows a diff, and asks again with the new one after another write', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-browser-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'notes.md'), 'old\n');
  const workspace = localWorkspace(folder);
  const write = (content) => [call('write_file', { path: 'notes.md', content })];
  const { start, open } = await inbox(
    { first: write('one\n'), second: write('two\n') },
    {
      runtime: { tools: [builtinTools.write_file], workspace: async () => workspace },
    },
  );
  for (const text of ['first', 'second']) await start(text);
  const { page, answers } = await open();
  await page.setViewportSize({ width: 1200, height: 1600 });
  await cardOf(page, 'second').locator('.removed', { hasText: 'old' }).waitFor();
  await button(cardOf(page, 'first'), 'Approve').click();
  await until(() => expect(readFileSync(join(folder, 'notes.md'), 'utf8')).toBe('one\n'));
  await cardOf(page, 'first').waitFor({ state: 'detached' });
  // The card has just moved up, and may not have noticed yet. It then refuses the click.
  await until(async () => {
    if (answers.length < 2) await button(cardOf(page, 'second'), 'Approve').click();
    await vi.waitFor(() => expect(answers).toHaveLength(2));
  });
  const again = cardOf(page, 'asks again because its preview changed');
  await again.locator('.removed', { hasText: 'one' }).waitFor();
  expect(readFileSync(join(folder, 'notes.md'), 'utf8')).toBe('one\n');
});

it('lets an approver deny until the call starts, and shows every answer', async () => {
  const policy = [
    { tool: 'refund', decision: 'ask', role: 'audit' },
    { tool: 'refund', decision: 'ask', role: 'finance' },
  ];
  const served = await inbox({ first: [refund('A')] }, { runtime: { policy } });
  const { id, waiting } = await served.start('first');
  const { page } = await served.open();
  await page.getByText('Each role takes a different person.').waitFor();
  await page.getByRole('link', { name: 'first' }).click();
  await page.getByLabel('Transcript').waitFor();
  await button(page, 'Approve').click();
  await button(page, 'Approve').waitFor({ state: 'detached' });
  await button(page, 'Deny').waitFor();

  const asleep = vi.spyOn(served.engine, 'wake').mockResolvedValue();
  await served.as('treasurer').post(`/v1/requests/${waiting[0].id}/approve`);
  const approved = page.getByRole('article', { name: 'Approved, not started: refund' });
  await approved.waitFor();
  asleep.mockRestore();
  await button(approved, 'Deny').click();
  await button(approved, 'Deny this call').click();
  await served.lead.reach(id, 'completed');
  expect(served.refunds).toEqual([]);
  await page.getByRole('link', { name: 'Receipts' }).click();
  expect(await page.getByRole('article', { name: 'Receipt: refund' }).innerText()).toMatch(
    /Caller\s+runner[^]*approve \(no effect\) by lead[^]*\(no effect\) by treasurer[^]*deny by lead/,
  );
});

it('offers no approval of your own request, and no steering of a colleague’s', async () => {
  const served = await inbox({ mine: [refund('A')], theirs: [refund('B')] });
  await served.start('mine', 'waiting', 'lead');
  await served.start('theirs');
  const { page } = await served.open();
  const mine = cardOf(page, 'You asked for this, so someone else must approve it.');
  await mine.waitFor();
  expect(await mine.getByRole('button').allInnerTexts()).toEqual(['Deny']);
  await page.getByRole('link', { name: 'theirs' }).click();
  await page.getByLabel('Transcript').waitFor();
  await button(page, 'Approve').waitFor();
  expect(await button(page, 'Cancel run').or(button(page, 'Steer')).count()).toBe(0);
});

it('says what is a repeat and what did not run, and keeps a cancelled correction', async () => {
  const tools = [failing({ reconcile: () => ({ outcome: 'happened', result: 'Paid.' }) })];
  const runtime = { tools, policy: [{ tool: 'pay', decision: 'allow' }] };
  const served = await inbox({ first: Array(4).fill(call('pay', {})) }, { runtime });
  const { id, sessionId } = await served.start('first', 'waiting', 'lead');
  const { page } = await served.open();
  await button(cardOf(page, 'This is a repeat'), 'Approve the repeat').waitFor();
  await page.getByRole('link', { name: 'first' }).click();
  await page.getByText('not run again: it had happened').waitFor();
  expect(await page.locator('.timeline .tool').count()).toBe(1);

  await served.runtime.steer(sessionId, { text: 'Pay 25 instead', by: 'runner' });
  await button(page, 'Cancel run').click();
  await served.lead.reach(id, 'failed');
  await page.getByText('Cancelled by lead').waitFor();
  expect(await page.getByLabel('Transcript').innerText()).toMatch(/runner steered\s+Pay 25/);
  expect(served.model.requests).toHaveLength(3);
  await page.getByRole('link', { name: 'Receipts' }).click();
  await cardOf(page, 'Never: the call that it retries').waitFor();
  await cardOf(page, 'The same action had already happened, or may have, once.').waitFor();
});

it('shows in the transcript that an answer had no effect', async () => {
  const policy = [{ tool: 'refund', decision: 'ask', approvers: 2 }];
  const served = await inbox({ first: [refund('A')] }, { runtime: { policy } });
  const [request] = (await served.start('first')).waiting;
  const { page } = await served.open();
  await page.getByRole('link', { name: 'first' }).click();
  const row = page.locator('.call summary');
  await served.as('treasurer').post(`/v1/requests/${request.id}/approve`);
  await row.getByText('approved by treasurer (no effect yet)').waitFor();
  await served.lead.post(`/v1/requests/${request.id}/deny`);
  await row.getByText('denied', { exact: true }).waitFor();
  expect(await row.locator('.answers').innerText()).toBe(
    'approved by treasurer (no effect), denied by lead',
  );
});

it('shows a denial that came too late as one that had no effect', async () => {
  const journal = memoryJournal();
  const served = await inbox({ first: [refund('A')] }, { runtime: { journal } });
  const { id, waiting } = await served.start('first');
  const { page } = await served.open();
  await page.getByRole('link', { name: 'first' }).click();

  // The denial is checked before the refund starts, and stored once that has been made.
  const asleep = vi.spyOn(served.engine, 'wake').mockResolvedValue();
  await served.lead.post(`/v1/requests/${waiting[0].id}/approve`);
  asleep.mockRestore();
  const slow = held(undefined);
  const send = journal.send.bind(journal);
  vi.spyOn(journal, 'send').mockImplementationOnce(async (...given) => {
    await slow.step();
    return send(...given);
  });
  const denial = served.as('treasurer').post(`/v1/requests/${waiting[0].id}/deny`);
  await slow.reached;
  await served.engine.wake(waiting[0].sessionId);
  await served.lead.reach(id, 'completed');
  slow.release();
  expect((await denial).status).toBe(409);

  const row = page.locator('.call summary');
  await row.getByText('approved by lead, denied by treasurer (no effect)').waitFor();
  expect(await row.locator('.badge').textContent()).toBe('done');
  expect(served.refunds).toHaveLength(1);
});

it('shows a session of direct calls with its attributes, and finishes one that is approved', async () => {
  const served = await inbox({});
  const args = { order: 'A', amount: 5 };
  await served.runtime.call({
    tool: 'refund',
    args,
    sessionId: '@acme:calls',
    attributes: { customer: '<b>88</b>' },
    authority: { caller: 'billing', tenant: 'acme' },
  });
  const attribute = 'customer = "<b>88</b>"';
  const { page } = await served.open();
  await cardOf(page, attribute).getByRole('link', { name: 'refund' }).click();
  const row = page.locator('.call summary');
  await row.getByText('waiting', { exact: true }).waitFor();
  await inspect(page, 'direct-call');
  await button(page, 'Approve').click();
  await row.getByText('done', { exact: true }).waitFor();
  expect(await row.locator('.answers').innerText()).toBe('called by billing, approved by lead');
  expect(served.refunds).toEqual([args]);
  await page.getByRole('article').waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'Receipts' }).click();
  await page.getByRole('article', { name: 'Receipt: refund' }).getByText(attribute).waitFor();
});
