import type { RunRequest } from '@tollgate/runtime';
import type { SessionId } from '@tollgate/types';
import { noteOf } from '../registry/notes.ts';
import { withRegistry } from '../registry/registry.ts';
import { RUNS, sessionsUnder, UPLOADS } from '../registry/session-ids.ts';
import type { Setup } from '../setup.ts';
import { findRun } from './ledger.ts';
import type { Terms } from './state.ts';

async function endUpload(setup: Setup, uploadId: string): Promise<void> {
  const runId = uploadId.replace(UPLOADS, RUNS) as SessionId;
  if (!(await findRun(setup, runId))) await setup.journal.blobs.clear(runId);
  await setup.records.deleteSession(uploadId);
}

/** Stores a run, for any process to execute. Call it while holding the automation's registry. */
export async function submit(
  setup: Setup,
  runId: SessionId,
  terms: Terms,
  attachments: RunRequest['attachments'] = [],
): Promise<void> {
  const { records } = setup;
  const request = { sessionId: runId, invocationId: runId, text: JSON.stringify(terms) };
  // Bytes are stored before the run is, and without a marker nothing would list them after a crash.
  const uploadId = attachments.length > 0 ? runId.replace(RUNS, UPLOADS) : undefined;
  if (uploadId) await records.note(uploadId, () => noteOf({ kind: 'upload' }));
  try {
    await records.submit({ ...request, source: 'automation', attachments });
  } finally {
    // If this fails, the marker is still there for a sweep.
    if (uploadId) await endUpload(setup, uploadId).catch(() => undefined);
  }
}

/** Removes the attachments of runs that were never stored. */
export async function sweepUploads(setup: Setup): Promise<void> {
  for await (const { sessionId } of sessionsUnder(setup.journal, UPLOADS)) {
    const [name = ''] = sessionId.slice(UPLOADS.length).split(':');
    await withRegistry(setup, name, () => endUpload(setup, sessionId));
  }
}
