import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { recallLaunch, rememberLaunch } from '@tollgate/adapter-sqlite/internal/project';
import { createAutomations } from '@tollgate/automations';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { configurationOf } from '../src/configuration/load.ts';
import { openJournal } from '../src/data-folder.ts';
import { applyRetention } from '../src/retention.ts';
import { openService } from '../src/service/service.ts';
import { folderWith } from './folder.ts';

const DAY_MS = 86_400_000;
const toolOf = (name, effect) =>
  defineTool({ name, description: name, input: z.object({}), effect, execute: () => 'Done' });

/** A store with a finished session, a waiting one and a run, all 100 days old, and a new session. */
async function aged(settings) {
  const options = folderWith(settings);
  const dataDir = join(options.cwd, 'data');
  const clock = { time: Date.now() - 100 * DAY_MS };
  const parts = {
    journal: await openJournal(dataDir),
    tools: [toolOf('look', 'read'), toolOf('pay', 'external')],
    now: () => clock.time,
  };
  const model = scriptedModel(['Hello.', { calls: [{ name: 'pay', args: {} }] }, 'Hello.']);
  const runtime = createRuntime({ ...parts, model });
  onTestFinished(() => runtime.close());
  const automations = createAutomations(parts);
  const body = { type: 'tool', id: 'look', tool: 'look' };
  await automations.publish({ name: 'job', objective: 'Look', body }, { by: 'lead' });
  await automations.grant('job', { by: 'lead' });
  await automations.run('job', { by: 'lead' });
  await automations.drain();
  for (const sessionId of ['finished', 'waiting', 'new']) {
    if (sessionId === 'new') clock.time = Date.now();
    await runtime.run({ sessionId, text: 'Go.' });
    rememberLaunch(dataDir, sessionId, { v: 1, config: null, workspace: '/', allow: [] });
  }
  const left = async () =>
    (await runtime.sessions()).map(({ sessionId }) => sessionId.replace(/:job.*/, '')).sort();
  return { options, dataDir, runtime, left };
}

const OPEN = ['automation:def', 'new', 'waiting'];

test.each([
  ['', 0, 0],
  ['retention:', 0, 0],
  ['retention: 1y', 0, 0],
  ['retention: 90\u00a0Days', 1, 1],
  ['retention: { sessions: 90d }', 1, 0],
  ['retention: { sessions: 101d, automationRuns: 12h }', 0, 1],
])('%j deletes %i sessions and %i runs', async (settings, sessions, automationRuns) => {
  const { options, dataDir, runtime, left } = await aged(settings);
  expect(await applyRetention(options)).toEqual({ sessions, automationRuns });
  const kept = [sessions ? [] : 'finished', automationRuns ? [] : 'automation:run', OPEN].flat();
  expect(await left()).toEqual(kept.sort());
  expect(await runtime.verifyAll()).toMatchObject({ ok: true, expired: sessions + automationRuns });
  const hasLaunch = (id) => recallLaunch(dataDir, id) !== undefined;
  expect(['finished', 'waiting'].map(hasLaunch)).toEqual([sessions === 0, true]);
});

test('services that start together delete each record once, in the background', async () => {
  const { options, runtime, left } = await aged('retention: 90d');
  const warnings = [];
  const watched = { ...options, onWarning: (message) => warnings.push(message) };
  const services = await Promise.all([1, 2, 3].map(() => openService(watched)));
  await expect.poll(left, { timeout: 20_000 }).toEqual(OPEN);
  await Promise.all(services.map((service) => service.close()));
  expect(await runtime.verifyAll()).toMatchObject({ ok: true, expired: 2 });
  expect(warnings).toEqual([]);
});

test('where nothing has run, it makes no data folder', async () => {
  const options = folderWith('retention: 1d');
  expect(await applyRetention(options)).toEqual({ sessions: 0, automationRuns: 0 });
  expect(existsSync(join(options.cwd, 'data'))).toBe(false);
});

test.each([
  ...['0', '0d', '-5d', '90', '"90"', 'true', 'forever', '3mo', '1M', '[90d]'].map((age) => [
    `retention: ${age}`,
    age === '1M' ? /:2: retention: could be minutes/ : /:2: retention: must be an age/,
  ]),
  ['retention: 6m', /:2: retention: could be minutes or months/],
  ['retention:\n  sessions: 30', /:3: retention.sessions: must be an age/],
  ['retention:\n  sessions: 1d\n  automationRuns: -1d', /:4: retention.automationRuns: must be/],
  ['retention:\n  sessions: 6m', /:3: retention.sessions: could be minutes/],
  ['retention:\n  session: 30d', /:3: .*did you mean "sessions"/],
])('%j is refused with its line', async (settings, problem) => {
  await expect(configurationOf(folderWith(`tracing: false\n${settings}`))).rejects.toThrow(problem);
});
