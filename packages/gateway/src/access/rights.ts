import { Audience, capabilities, WorkspaceAccess } from '@tollgate/adapter-infra/internal';
import type { Grants } from '@tollgate/adapter-infra/internal';
import { settingFault, unknownName } from '@tollgate/adapter-local/internal/config-file';
import type { CallerSettings, Settings } from '../configuration/schema.ts';

/** Whose rights, for which execution. */
export interface Holder {
  readonly caller: string;
  readonly executionId: string;
}

const CONTEXT_CAPABILITY = /^conversation:(.+):(?:read|append)$|^context-audit:(.+):write$/;

function checkCaller(name: string, caller: CallerSettings, settings: Settings): void {
  const checkKnown = (key: 'models' | 'workspaces', given: string, step: PropertyKey): void => {
    const known = Object.keys(settings[key]);
    if (known.includes(given)) return;
    const problem = known.length > 0 ? unknownName('name', given, known) : `add it under ${key}.`;
    throw settingFault(['callers', name, key, step], problem);
  };
  for (const [index, model] of caller.models.entries()) checkKnown('models', model, index);
  for (const [id, accesses] of Object.entries(caller.workspaces)) {
    checkKnown('workspaces', id, id);
    const isUnconfined =
      settings.workspaces[id]?.sandbox === 'none' && accesses.includes('execute');
    if (!isUnconfined || WorkspaceAccess.options.every((one) => accesses.includes(one))) continue;
    const problem =
      'with no sandbox, a command can read and write; grant all three, or not execute.';
    throw settingFault(['callers', name, 'workspaces', id], problem);
  }
}

/** What each caller may lend to an execution. */
export class Rights {
  readonly #callers: ReadonlyMap<string, CallerSettings>;

  constructor(settings: Settings) {
    this.#callers = new Map(Object.entries(settings.callers));
    for (const [name, caller] of this.#callers) checkCaller(name, caller, settings);
  }

  allows({ caller: name, executionId }: Holder, audience: Audience, capability: string): boolean {
    const caller = this.#callers.get(name);
    if (!caller) return false;
    switch (audience) {
      case 'agent-model-infra':
        return caller.models.some((model) => capabilities.model(model) === capability);
      case 'workspace':
        return Object.entries(caller.workspaces).some(([id, accesses]) =>
          accesses.some((access) => capabilities.workspace(id, access) === capability),
        );
      case 'agent-trace-infra':
        return capabilities.trace(executionId) === capability;
      case 'agent-context-infra': {
        const [, conversation, audited] = CONTEXT_CAPABILITY.exec(capability) ?? [];
        const id = conversation ?? audited;
        return caller.conversations.some((pattern) =>
          pattern.endsWith('*') ? id?.startsWith(pattern.slice(0, -1)) : id === pattern,
        );
      }
    }
  }

  /**
   * The part of what is asked for that the caller may lend. An audience may be left with none.
   * A caller that has no workspace at all can still chat, so for it that audience is left out.
   */
  narrow(holder: Holder, asked: Grants): Grants {
    const granted: Grants = {};
    const workspaces = Object.values(this.#callers.get(holder.caller)?.workspaces ?? {});
    for (const audience of Audience.options) {
      if (audience === 'workspace' && workspaces.flat().length === 0) continue;
      const allowed = asked[audience]?.filter((one) => this.allows(holder, audience, one));
      if (allowed) granted[audience] = allowed;
    }
    return granted;
  }
}
