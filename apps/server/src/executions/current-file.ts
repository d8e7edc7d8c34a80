import { isUtf8 } from 'node:buffer';
import { OperationContext } from '@tollgate/ports';
import type { WorkspaceSession } from '@tollgate/ports';
import { ExecutionId, OperationId, TollgateError } from '@tollgate/types';
import { z } from 'zod';

const MAX_SHOWN_BYTES = 1024 * 1024;
const READ_TIMEOUT_MS = 10_000;

/** What a write would replace. */
export const CurrentFile = z.discriminatedUnion('state', [
  z.object({ state: z.literal('present'), text: z.string() }),
  z.object({ state: z.literal('absent') }),
  z.object({ state: z.literal('not_shown'), reason: z.string() }),
]);
type CurrentFile = z.infer<typeof CurrentFile>;

/** Reads a file as a session's tools would find it. */
export async function currentFile(workspace: WorkspaceSession, path: string): Promise<CurrentFile> {
  const operation = new OperationContext({
    operationId: OperationId.parse('preview'),
    executionId: ExecutionId.parse('preview'),
    deadline: Date.now() + READ_TIMEOUT_MS,
    signal: AbortSignal.timeout(READ_TIMEOUT_MS),
  });
  try {
    const { bytes, sizeBytes } = await workspace.read(operation, {
      path,
      maxBytes: MAX_SHOWN_BYTES,
    });
    if (sizeBytes > bytes.length) return { state: 'not_shown', reason: 'It is larger than 1 MiB.' };
    if (!isUtf8(bytes)) return { state: 'not_shown', reason: 'It is not UTF-8 text.' };
    return { state: 'present', text: Buffer.from(bytes).toString() };
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    if (error.code === 'path_not_found') return { state: 'absent' };
    return { state: 'not_shown', reason: error.message };
  }
}
