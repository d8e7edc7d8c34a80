import { settingFault, unknownName } from '@tollgate/adapter-local/internal/config-file';
import type { Tool } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';

/** What a `tools` list can name: single tools, and MCP servers with all of theirs. */
export class Toolbox {
  readonly #byName = new Map<string, readonly Tool[]>();
  readonly all: readonly Tool[];

  constructor(byServer: ReadonlyMap<string, readonly Tool[]>) {
    this.all = [...new Set([Object.values(builtinTools), ...byServer.values()].flat())];
    for (const [server, tools] of byServer) this.#byName.set(server, tools);
    for (const tool of this.all) this.#byName.set(tool.entry.name, [tool]);
  }

  /** The tools of the list that stands at `place`. */
  named(names: readonly string[], place: readonly string[]): Tool[] {
    const tools = names.flatMap((name, index) => {
      const found = this.#byName.get(name);
      if (found) return found;
      const problem =
        name === 'delegate'
          ? 'remove it; "delegate" is added when there are agents.'
          : unknownName('tool', name, [...this.#byName.keys()]);
      throw settingFault([...place, index], problem);
    });
    return [...new Set(tools)];
  }
}
