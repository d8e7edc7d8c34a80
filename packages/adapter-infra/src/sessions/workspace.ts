import { randomUUID } from 'node:crypto';
import type { WorkspaceSession } from '@tollgate/ports';
import type { WorkspaceId } from '@tollgate/types';
import { ROUTES } from '../wire/routes.ts';
import type { Link } from './link.ts';

/** The port takes `Infinity` for no limit, and JSON has no such number. */
const finite = (limit: number): number => Math.min(limit, Number.MAX_SAFE_INTEGER);

/**
 * A workspace on the gateway's machine. A write or a command is sent once. Its key only keeps a
 * proxy that retries by itself from repeating it.
 */
export function remoteWorkspace(
  { client, bearer }: Link,
  workspaceId: WorkspaceId,
  requestTimeoutMs: number,
): WorkspaceSession {
  return {
    async describe(operation) {
      const reply = await client.call(operation, ROUTES.describe, { workspaceId }, { bearer });
      return { id: reply.workspaceId };
    },

    async resolve(operation, path) {
      return (await client.call(operation, ROUTES.resolve, { workspaceId, path }, { bearer })).path;
    },

    async runsUnsandboxed(operation, path) {
      const request = { workspaceId, path };
      const reply = await client.call(operation, ROUTES.runsUnsandboxed, request, { bearer });
      return reply.runsUnsandboxed;
    },

    async read(operation, { path, maxBytes, offsetBytes = 0 }) {
      const request = { workspaceId, path, maxBytes: finite(maxBytes), offsetBytes };
      const { base64, sizeBytes } = await client.call(operation, ROUTES.read, request, { bearer });
      return { bytes: Buffer.from(base64, 'base64'), sizeBytes };
    },

    async write(operation, { path, bytes, replaces }) {
      const request = {
        workspaceId,
        path,
        base64: Buffer.from(bytes).toString('base64'),
        replaces,
      };
      await client.call(operation, ROUTES.write, request, { bearer, idempotencyKey: randomUUID() });
    },

    list(operation, { path, recursive, maxEntries }) {
      const request = { workspaceId, path, recursive, maxEntries: finite(maxEntries) };
      return client.call(operation, ROUTES.list, request, { bearer });
    },

    execute(operation, invocation, { readPaths, writePaths, hosts }) {
      const { command, args, maxOutputBytes, timeoutMs = Infinity } = invocation;
      const request = {
        workspaceId,
        command,
        args,
        maxOutputBytes: finite(maxOutputBytes),
        timeoutMs: finite(timeoutMs),
        confinement: { readPaths, writePaths, hosts },
      };
      return client.call(operation, ROUTES.execute, request, {
        bearer,
        idempotencyKey: randomUUID(),
        timeoutMs: timeoutMs + requestTimeoutMs,
      });
    },
  };
}
