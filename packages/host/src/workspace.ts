import { join } from 'node:path';
import { PortFailure } from '@tollgate/ports';
import type { WorkspaceSession } from '@tollgate/ports';
import { CONFIGURATION_NAME } from './configuration/load.ts';
import { dataFolders } from './data-folder.ts';
import type { Surroundings } from './options.ts';

const namesConfiguration = (path: string): boolean =>
  path.split('/').some((name) => name.toUpperCase() === CONFIGURATION_NAME.toUpperCase());

/**
 * A folder as tools may see it: without the data folders, and with no way to write a configuration
 * file. That includes one in any subfolder, since the next run may start there.
 */
export async function openWorkspace(
  folder: string,
  configurationFile: string | undefined,
  surroundings: Surroundings,
): Promise<WorkspaceSession> {
  const { localWorkspace } = await import('@tollgate/adapter-local');
  // Naming these also protects the files that they are links to.
  const likely = [folder, surroundings.cwd].map((path) => join(path, CONFIGURATION_NAME));
  const workspace = localWorkspace(folder, {
    hidden: dataFolders(surroundings),
    readOnly: configurationFile === undefined ? likely : [configurationFile, ...likely],
  });
  return {
    ...workspace,
    async write(operation, request) {
      if (!namesConfiguration(await workspace.resolve(operation, request.path)))
        return workspace.write(operation, request);
      throw new PortFailure({
        kind: 'forbidden',
        code: 'path_read_only',
        message: `No tool may write a ${CONFIGURATION_NAME}; ask the user to make the change.`,
        commit: 'not_committed',
      });
    },
  };
}
