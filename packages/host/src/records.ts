import { OperationContext } from '@tollgate/ports';
import type { FileContent } from '@tollgate/ports';
import { createRuntime } from '@tollgate/runtime';
import type { Runtime } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { ExecutionId, OperationId, TollgateError } from '@tollgate/types';
import { NO_CONFIGURATION } from './configuration/load.ts';
import { dataFolders, existingJournal } from './data-folder.ts';
import { recallLaunch } from './launch.ts';
import type { Surroundings } from './options.ts';
import { openWorkspace } from './workspace.ts';

/** A runtime that reads, answers and verifies. It needs no model and reads no configuration. */
export async function openRecords(surroundings: Surroundings): Promise<Runtime> {
  const [dataDir] = dataFolders(surroundings);
  // With the tools it can check an approver's edited arguments at once.
  const tools = Object.values(builtinTools);
  return createRuntime({ tools, journal: await existingJournal(dataDir) });
}

/** Reads a file as a session's tools would find it, to show an approver what a call would change. */
export async function readSessionFile(
  surroundings: Surroundings,
  request: { readonly sessionId: string; readonly path: string; readonly maxBytes: number },
): Promise<FileContent> {
  const launch = recallLaunch(dataFolders(surroundings)[0], request.sessionId);
  if (!launch) throw new TollgateError('workspace_not_found', 'Its workspace is not known.');
  const workspace = await openWorkspace(launch.workspace, NO_CONFIGURATION, surroundings);
  const operation = new OperationContext({
    operationId: OperationId.parse('preview'),
    executionId: ExecutionId.parse('preview'),
    deadline: Infinity,
    signal: new AbortController().signal,
  });
  return workspace.read(operation, request);
}
