import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { localWorkspace } from '@tollgate/adapter-local';
import { createAutomations } from '@tollgate/automations';
import { compile } from '@tollgate/presets/programs';
import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { faultyJournal, scriptedModel, scriptedModelServer } from '@tollgate/testing';
import { expect, onTestFinished, test } from 'vitest';
import { triage } from '../src/triage/definition.ts';
import { readTickets, writeReport } from '../src/triage/tools.ts';

const TICKETS = { a: 'I was charged twice', b: 'Where is my parcel?', c: 'Thank you!' };
const REGISTRY = 'automation:def:triage';
const REPORT = '- tickets/a.txt: billing\n- tickets/b.txt: delivery\n- tickets/c.txt: other\n';

function folderOfTickets() {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-triage-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'tickets'));
  for (const [name, text] of Object.entries(TICKETS))
    writeFileSync(join(folder, 'tickets', `${name}.txt`), text);
  return folder;
}

const ticketsIn = ({ messages: [{ text }] }) =>
  JSON.parse(text.slice(text.indexOf('\n\n{'))).inputs.tickets;

function classify(request) {
  const topicOf = (text) =>
    text.includes('charged') ? 'billing' : text.includes('parcel') ? 'delivery' : 'other';
  const labels = ticketsIn(request).map(({ ticket, text }) => ({ ticket, topic: topicOf(text) }));
  return JSON.stringify({ labels });
}

test('triage reads the tickets, classifies them and writes its report', async () => {
  const server = await scriptedModelServer([classify, classify]);
  onTestFinished(() => server.close());
  const cwd = folderOfTickets();
  const program = await compile(join(import.meta.dirname, '../src/triage.ts'));
  const { stdout } = await promisify(execFile)(process.execPath, [program], {
    cwd,
    env: { BASE_URL: server.baseUrl },
  });
  server.assertDone();
  expect(stdout).toBe(
    'read succeeded\nfirst succeeded\nsecond succeeded\nreport succeeded\ncompleted\n',
  );
  expect(readFileSync(join(cwd, 'report.md'), 'utf8')).toBe(REPORT);
});

/** Publishes and grants once, and then gives any number of journals that hold just that. */
async function grantedJournals() {
  const original = memoryJournal();
  const automations = createAutomations({ journal: original, tools: [readTickets, writeReport] });
  await automations.publish(triage, { by: 'author' });
  await automations.grant('triage', { by: 'lead' });
  const { records } = await original.read(REGISTRY);
  return async () => {
    const journal = memoryJournal({ signer: original.signer });
    const claim = await journal.claim(REGISTRY);
    await claim.append({ records, status: 'idle', time: 0, inboxRead: 0, release: true });
    return journal;
  };
}

/** Runs the example with a crash at one write, and recovers in another process. */
async function crashAndRecover(folder, journal, crashAt, fault) {
  rmSync(join(folder, 'report.md'), { force: true });
  const blobs = [];
  const { put } = journal.blobs;
  journal.blobs.put = (sessionId, key, bytes) => (
    blobs.push([sessionId, key]),
    put(sessionId, key, bytes)
  );
  const worked = [];
  const counted = ({ entry, handler }) => ({
    entry,
    handler: {
      ...handler,
      execute: (args, call) => (worked.push(call.nodeId), handler.execute(args, call)),
    },
  });
  const startProcess = (view) =>
    createAutomations({
      journal: view,
      workspace: localWorkspace(folder),
      tools: [readTickets, writeReport].map(counted),
      model: scriptedModel((request) => {
        worked.push(ticketsIn(request).length === 2 ? 'first' : 'second');
        return classify(request);
      }),
    });
  const observer = startProcess(journal);

  const attachments = { guide: { bytes: Buffer.from('%PDF-1.7 a private guide') } };
  const request = { by: 'author', idempotencyKey: 'once', attachments };
  const doomed = faultyJournal(journal, ({ number }) => (number === crashAt ? fault : undefined));
  await startProcess(doomed)
    .run('triage', request)
    .catch((error) => {
      if (!doomed.crashed) throw error;
    });
  if (!doomed.crashed) return undefined;

  const [interrupted] = await observer.runs('triage');
  const { steps = [] } = interrupted ? await observer.show(interrupted.id) : {};
  const finished = steps.filter(({ state }) => state === 'succeeded').map(({ id }) => id);
  const workedBefore = worked.length;
  const recovery = startProcess(faultyJournal(journal));
  const run = await recovery.run('triage', request);
  await recovery.sweep();

  const kept = await Promise.all(blobs.map(([id, key]) => journal.blobs.get(id, key)));
  return {
    run,
    stepsFinished: finished.length,
    rerun: worked.slice(workedBefore).filter((id) => finished.includes(id)),
    reports: worked.filter((id) => id === 'report').length,
    sessions: (await journal.list({ limit: 100 })).map(({ sessionId }) => sessionId),
    attachments: { stored: blobs.length, left: kept.filter(Boolean).length },
    isVerified: (await createRuntime({ journal }).verify(run.id)).ok,
  };
}

test.each(['crash_before', 'crash_after'])(
  'triage repeats nothing and leaves nothing private, with a %s any write',
  { timeout: 600_000 },
  async (fault) => {
    const folder = folderOfTickets();
    const newJournal = await grantedJournals();
    const endings = [];
    const stages = new Set();
    for (let write = 1; ; write++) {
      const trial = await crashAndRecover(folder, await newJournal(), write, fault);
      if (!trial) break;
      const { run, reports, attachments } = trial;
      expect({ write, ...trial }).toMatchObject({
        write,
        rerun: [],
        sessions: [REGISTRY, run.id],
        attachments: { left: 0 },
        isVerified: true,
      });
      expect(attachments.stored).toBeGreaterThanOrEqual(3);
      expect(existsSync(join(folder, 'report.md'))).toBe(reports > 0);
      if (run.status === 'completed') {
        expect(reports).toBe(1);
        expect(readFileSync(join(folder, 'report.md'), 'utf8')).toBe(REPORT);
      } else {
        expect(run.failure).toMatchObject({ code: 'automation_outcome_unknown', step: 'report' });
        expect(reports).toBeLessThanOrEqual(1);
      }
      endings.push(run.status);
      stages.add(trial.stepsFinished);
    }
    // The crashes fell before, between and after the steps. The middle two run side by side.
    expect([...stages]).toEqual(expect.arrayContaining([0, 1, 3, 4]));
    // Only a crash between the report's intent and its outcome leaves anything unknown.
    expect(endings.filter((status) => status === 'failed')).toHaveLength(1);
  },
);
