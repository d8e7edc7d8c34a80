import { settingFault, unknownName } from '@tollgate/adapter-local/internal/config-file';
import type { Tool } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { RECALL_TOOL } from '@tollgate/toolset/internal';
import type { Module } from './modules.ts';

type ToolsByServer = ReadonlyMap<string, readonly Tool[]>;

/** The modules' tools, each once. One may be exported under several names, and by several modules. */
function ownTools(modules: readonly Module[], byServer: ToolsByServer): Tool[] {
  const builtIn = [...Object.keys(builtinTools), 'delegate', RECALL_TOOL];
  const owners = new Map(builtIn.map((name) => [name, 'a built-in tool']));
  for (const [server, tools] of byServer) {
    owners.set(server, 'an MCP server');
    for (const { entry } of tools) owners.set(entry.name, `a tool of the MCP server ${server}`);
  }
  const own = new Map<Tool['entry'], Tool>();
  for (const [index, { path, tools }] of modules.entries()) {
    for (const tool of tools) {
      if (own.has(tool.entry)) continue;
      const { name } = tool.entry;
      const owner = owners.get(name);
      if (owner !== undefined) {
        const problem = `${path} exports a tool named "${name}", which is also the name of ${owner}; rename it.`;
        throw settingFault(['modules', index], problem);
      }
      owners.set(name, `another tool of ${path}`);
      own.set(tool.entry, tool);
    }
  }
  return [...own.values()];
}

/** What a `tools` list can name: single tools, and MCP servers with all of theirs. */
export class Toolbox {
  readonly #byName = new Map<string, readonly Tool[]>();
  readonly all: readonly Tool[];

  constructor(byServer: ToolsByServer, modules: readonly Module[]) {
    const lists = [Object.values(builtinTools), ownTools(modules, byServer), ...byServer.values()];
    this.all = [...new Set(lists.flat())];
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
