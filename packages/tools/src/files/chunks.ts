import type { WorkspaceService } from '@tollgate/toolset/internal';

const CHUNK_BYTES = 1024 * 1024;

/** A file of any size, piece by piece. */
export async function* chunksOf(
  workspace: WorkspaceService,
  path: string,
): AsyncGenerator<Uint8Array> {
  let offsetBytes = 0;
  for (;;) {
    const { bytes, sizeBytes } = await workspace.read(path, { offsetBytes, maxBytes: CHUNK_BYTES });
    yield bytes;
    offsetBytes += bytes.length;
    if (bytes.length === 0 || offsetBytes >= sizeBytes) return;
  }
}
