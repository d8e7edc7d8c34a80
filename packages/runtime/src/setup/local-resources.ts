import { PortFailure } from '@tollgate/ports';
import type { OperationContext, ResourceSession, WorkspaceSession } from '@tollgate/ports';
import { sha256 } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';

const GUIDE = 'AGENTS.md';
const MAX_GUIDE_BYTES = 64 * 1024;

/** The workspace has no such file, or keeps it from agents. */
const isWithheld = (error: unknown): boolean =>
  error instanceof PortFailure &&
  (['not_found', 'forbidden', 'invalid'].includes(error.kind) ||
    error.code === 'workspace_not_configured');

function decode(bytes: Uint8Array, isCut: boolean): string {
  try {
    // As a stream, it drops a character that the limit has cut in two.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: isCut });
  } catch (cause) {
    const message = `The workspace's ${GUIDE} is not UTF-8 text; save it with that encoding.`;
    throw new TollgateError('instructions_invalid', message, { cause });
  }
}

async function readGuide(
  operation: OperationContext,
  workspace: WorkspaceSession,
): Promise<string> {
  try {
    const request = { path: GUIDE, maxBytes: MAX_GUIDE_BYTES };
    const { bytes, sizeBytes } = await workspace.read(operation, request);
    const isCut = sizeBytes > bytes.length;
    const text = decode(bytes, isCut).replace(/\r\n?/g, '\n').trim();
    if (text === '') return '';
    const rest = isCut ? '\n\n[It is cut here; read the file for the rest.]' : '';
    return `The workspace's ${GUIDE} says:\n\n${text}${rest}`;
  } catch (error) {
    if (isWithheld(error)) return '';
    throw error;
  }
}

/** An agent's own instructions, and then the workspace's AGENTS.md as it is when a run begins. */
export function localResources(
  agent: { readonly name: string; readonly instructions: string },
  workspace: WorkspaceSession,
): ResourceSession {
  return {
    async load(operation) {
      const parts = [agent.instructions, await readGuide(operation, workspace)];
      const instructions = parts.filter((part) => part !== '').join('\n\n');
      return { instructions, digest: `${agent.name}@${sha256(instructions).slice(0, 16)}` };
    },
  };
}
