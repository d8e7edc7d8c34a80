import type { RunRequest } from '@tollgate/runtime';
import type { SessionId } from '@tollgate/types';
import { findRun } from '../ledger/ledger.ts';
import { hasEnded } from '../ledger/state.ts';
import type { Entry, RunState, Terms } from '../ledger/state.ts';
import { messageTextOf, noteOf } from '../registry/notes.ts';
import { withRegistry } from '../registry/registry.ts';
import { RUNS, sessionsUnder, UPLOADS } from '../registry/session-ids.ts';
import type { Setup } from '../setup/setup.ts';
import { traceCleanup } from '../step/cleanup.ts';

/** Nothing lists bytes, so a marker session stands for a run's for as long as they may be there. */
const markerOf = (runId: string): string => runId.replace(RUNS, UPLOADS);

const needsUploads = (run: RunState | undefined): boolean =>
  run?.opening?.attachments !== undefined && !hasEnded(run);

/** Deletes a run's images and PDFs, and then their marker. */
export async function removeUploads(setup: Setup, runId: SessionId): Promise<void> {
  await setup.journal.blobs.clear(runId);
  await setup.records.deleteSession(markerOf(runId));
}

async function removeUnlessNeeded(setup: Setup, runId: SessionId): Promise<void> {
  if (!needsUploads(await findRun(setup, runId))) await removeUploads(setup, runId);
}

/** Stores a run, for any process to execute. Call it while holding the automation's registry. */
export async function submit(
  setup: Setup,
  runId: SessionId,
  terms: Terms,
  attachments: RunRequest['attachments'] = [],
): Promise<void> {
  const { records } = setup;
  const submitted: Entry = { kind: 'submitted', terms };
  const request = { sessionId: runId, invocationId: runId, text: messageTextOf(submitted) };
  const hasUploads = attachments.length > 0;
  if (hasUploads) await records.note(markerOf(runId), () => noteOf({ kind: 'upload' }));
  try {
    await records.submit({ ...request, source: 'automation', attachments });
  } finally {
    // If this fails, the marker is still there for a sweep.
    if (hasUploads) await removeUnlessNeeded(setup, runId).catch(() => undefined);
  }
}

async function sweepMarker(setup: Setup, marker: SessionId): Promise<void> {
  const [name = ''] = marker.slice(UPLOADS.length).split(':');
  const runId = marker.replace(UPLOADS, RUNS) as SessionId;
  if (needsUploads(await findRun(setup, runId))) return;
  // The run may be on its way to the journal. Its submitter holds the registry until it is there.
  await withRegistry(setup, name, () => removeUnlessNeeded(setup, runId));
}

/** Removes the attachments of runs that have ended, or were never stored. */
export async function sweepUploads(setup: Setup): Promise<void> {
  for await (const { sessionId } of sessionsUnder(setup.journal, UPLOADS)) {
    await sweepMarker(setup, sessionId).catch((error: unknown) =>
      traceCleanup(setup, sessionId, error),
    );
  }
}
