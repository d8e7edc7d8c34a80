import { dirname, join, sep } from 'node:path';
import { localWorkspace } from '@tollgate/adapter-local';
import { movedFault, pathIn, settingFault } from '@tollgate/adapter-local/internal/config-file';
import type { WorkspaceSession } from '@tollgate/ports';
import { messageOf, OptionError } from '@tollgate/types/internal';
import { dataFolderOf } from './load.ts';
import type { Configuration } from './load.ts';

/** Where the nearest repository that held this workspace and another would have its data. */
function sharedGitFolder(path: string, others: readonly string[]): string[] {
  const above = dirname(path);
  if (above === path) return [];
  const isShared = others.some((other) => join(other, sep).startsWith(join(above, sep)));
  return isShared ? [join(above, '.git')] : sharedGitFolder(above, others);
}

/** The configured workspaces by name. None shows the gateway's own files, wherever those lie. */
export function openWorkspaces(configuration: Configuration): Map<string, WorkspaceSession> {
  const { workspaces, listen } = configuration.settings;
  const onHost = (path: string): string => pathIn(configuration, path);
  const hidden = [configuration.file, dataFolderOf(configuration)];
  if (listen.tls) hidden.push(onHost(listen.tls.keyFile));

  const folders = Object.values(workspaces).map(({ path }) => onHost(path));
  const opened = new Map<string, WorkspaceSession>();
  for (const [name, { path, commands, ...options }] of Object.entries(workspaces)) {
    const toolchains = commands?.toolchains?.map(onHost);
    const folder = onHost(path);
    const shared = sharedGitFolder(
      folder,
      folders.filter((other) => other !== folder),
    );
    try {
      const all = {
        ...options,
        hidden: [...hidden, ...shared],
        commands: { ...commands, toolchains },
      };
      opened.set(name, localWorkspace(folder, all));
    } catch (error) {
      throw error instanceof OptionError
        ? movedFault(error, ['workspaces', name, ...error.path])
        : settingFault(['workspaces', name, 'path'], messageOf(error));
    }
  }
  return opened;
}
