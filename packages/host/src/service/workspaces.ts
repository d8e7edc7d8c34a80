import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { WorkspaceSession } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import { DEFAULT_TENANT } from '@tollgate/types/internal';
import { LRUCache } from 'lru-cache';
import type { Configuration } from '../configuration/load.ts';
import { Environment } from '../environment.ts';
import type { Surroundings } from '../options.ts';
import { openWorkspace } from '../workspace.ts';

const MAX_KEPT_WORKSPACES = 1000;

/** Many file systems ignore case, and the tenants `Acme` and `acme` must not share a folder. */
const folderNameOf = (tenant: string): string =>
  tenant.replace(/[A-Z]/g, (capital) => `+${capital.toLowerCase()}`);

/** Whether the settings name tenants. */
export function hasTenants({ settings }: Configuration): boolean {
  const { tokens = [], jwt } = settings.server ?? {};
  return jwt?.tenantClaim !== undefined || tokens.some(({ tenant }) => tenant !== undefined);
}

/** Gives a tenant its workspace: once the settings name tenants, a subfolder of its own. */
export function workspacesIn(
  folder: string,
  configuration: Configuration,
  surroundings: Surroundings,
): (tenant: string | undefined) => Promise<WorkspaceSession> {
  const environment = new Environment(surroundings.env);
  const kept = new LRUCache<string, WorkspaceSession>({ max: MAX_KEPT_WORKSPACES });

  return async (tenant) => {
    if (tenant === undefined) {
      throw new TollgateError('workspace_not_found', 'This session belongs to no tenant.');
    }
    // A session can outlive the settings that named its tenant.
    const isApart = hasTenants(configuration) || tenant !== DEFAULT_TENANT;
    const path = isApart ? join(folder, folderNameOf(tenant)) : folder;
    const known = kept.get(path);
    if (known) return known;
    await mkdir(path, { recursive: true });
    // A repository around the tenants' folders would hold the files of them all.
    const hidden = isApart ? [join(folder, '.git')] : [];
    const workspace = await openWorkspace(path, configuration, surroundings, environment, hidden);
    kept.set(path, workspace);
    return workspace;
  };
}
