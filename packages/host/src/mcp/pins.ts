import * as fs from 'node:fs';
import { join } from 'node:path';
import type { Upstream } from '@tollgate/adapter-mcp/internal';
import { ensurePrivateFolder } from '@tollgate/adapter-sqlite/internal/project';
import type { Tool } from '@tollgate/runtime';
import { digestOf } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { JsonObject } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import { z } from 'zod';

const Pinned = z.object({
  v: z.literal(1),
  server: z.string(),
  tools: z.array(z.custom<JsonObject>(isJsonObject)),
});

/** A tool whose definition is not the one that is pinned. */
export interface Change {
  readonly tool: Tool;
  /** Absent if the tool is new. */
  readonly before?: JsonObject;
  readonly after: JsonObject;
}

/** The definitions that a project has accepted, in one file for each server. */
export class Pins {
  readonly #folder: string;
  readonly #mayPin: boolean;

  constructor(folder: string, mayPin: boolean) {
    this.#folder = folder;
    this.#mayPin = mayPin;
  }

  /** A server that is seen for the first time is pinned as it is, its excluded tools too. */
  changes({ name, tools, terms }: Upstream): Change[] {
    if (this.#mayPin && !fs.existsSync(this.#fileOf(name))) this.#write(name, terms, linkIfAbsent);
    const pinned = this.#read(name) ?? terms;
    const digests = new Set(pinned.map(digestOf));
    return tools
      .filter(({ terms: after }) => !digests.has(digestOf(after)))
      .map(({ tool, terms: after }) => {
        return { tool, before: pinned.find((one) => one.name === after.name), after };
      });
  }

  /** Of two processes that do this at once, one may be undone, which only withholds again. */
  accept(server: string, changes: readonly Change[]): void {
    const names = new Set(changes.map(({ after }) => after.name));
    const kept = (this.#read(server) ?? []).filter(({ name }) => !names.has(name));
    this.#write(server, [...kept, ...changes.map(({ after }) => after)], fs.renameSync);
  }

  /** A server's name may hold any visible character, so it cannot be a file's. */
  #fileOf(server: string): string {
    return join(this.#folder, `${digestOf(server).slice(0, 32)}.json`);
  }

  #read(server: string): readonly JsonObject[] | undefined {
    const file = this.#fileOf(server);
    if (!fs.existsSync(file)) return undefined;
    try {
      return Pinned.parse(JSON.parse(fs.readFileSync(file, 'utf8').trim())).tools;
    } catch (cause) {
      const message = `${file} cannot be read; delete it to pin the tools of the MCP server "${server}" as they are now.`;
      throw new TollgateError('configuration_invalid', message, { cause });
    }
  }

  #write(server: string, tools: readonly JsonObject[], put: typeof linkIfAbsent): void {
    const file = this.#fileOf(server);
    const draft = `${file}.${process.pid}`;
    ensurePrivateFolder(this.#folder, []);
    try {
      fs.writeFileSync(draft, JSON.stringify({ v: 1, server, tools }), {
        mode: 0o600,
        flush: true,
      });
      put(draft, file);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }
}

/** Of processes that start at once, one pins, and the others are held to what it saw. */
function linkIfAbsent(draft: string, file: string): void {
  try {
    fs.linkSync(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}
