import * as fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Upstream } from '@tollgate/adapter-mcp/internal';
import { ensurePrivateFolder } from '@tollgate/adapter-sqlite/internal/project';
import { digestOf } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { JsonObject } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import { z } from 'zod';

/** What a server says of one tool, or its instructions, which have no `name`. */
const Terms = z.custom<JsonObject>(isJsonObject);
const Stored = z.object({ v: z.literal(1), server: z.string(), terms: z.array(Terms) });

type Kind = 'pinned' | 'withheld';

/** A tool's definition, or a server's instructions, that is not what is pinned. */
export interface Change {
  /** `SERVER__TOOL`, or what `instructionsOf` gives. */
  readonly name: string;
  /** Absent if it is new. */
  readonly before?: JsonObject;
  readonly after: JsonObject;
}

/** The name under which a server's instructions are reviewed. */
export const instructionsOf = (server: string): string => `${server} (instructions)`;

const nameOf = (server: string, { name }: JsonObject): string =>
  typeof name === 'string' ? `${server}__${name}` : instructionsOf(server);

/**
 * What a project has accepted of each server, and what it last withheld. The second is for a person
 * whose shell cannot start the server, as when only their editor has its secrets.
 */
export class Pins {
  readonly #folder: string;
  readonly #mayPin: boolean;

  constructor(folder: string, mayPin: boolean) {
    this.#folder = folder;
    this.#mayPin = mayPin;
  }

  /** A server that is seen for the first time is pinned as it is, its excluded tools too. */
  changes({ name, tools, terms, instructions }: Upstream): Change[] {
    const own = instructions ? [{ instructions }] : [];
    if (!fs.existsSync(this.#fileOf(name, 'pinned'))) {
      if (!this.#mayPin) return [];
      const named = terms.filter((one) => typeof one.name === 'string');
      this.#write(name, 'pinned', [...named, ...own], linkIfAbsent);
    }
    const changes = this.#unpinned(name, [...tools.map((tool) => tool.terms), ...own]);
    const withheld = changes.map(({ after }) => after);
    if (this.#mayPin && !isDeepStrictEqual(withheld, this.#read(name, 'withheld')))
      this.#write(name, 'withheld', withheld, fs.renameSync);
    return changes;
  }

  /** What was withheld when the server last started, and still would be. */
  lastChanges(server: string): Change[] {
    return this.#unpinned(server, this.#read(server, 'withheld'));
  }

  /** Of two processes that do this at once, one may be undone, which only withholds again. */
  accept(server: string, changes: readonly Change[]): void {
    const accepted = changes.map(({ after }) => after);
    const names = new Set(accepted.map(({ name }) => name));
    const kept = this.#read(server, 'pinned').filter(({ name }) => !names.has(name));
    this.#write(server, 'pinned', [...kept, ...accepted], fs.renameSync);
  }

  #unpinned(server: string, offered: readonly JsonObject[]): Change[] {
    const pinned = this.#read(server, 'pinned');
    const digests = new Set(pinned.map(digestOf));
    return offered
      .filter((after) => !digests.has(digestOf(after)))
      .map((after) => {
        const before = pinned.find(({ name }) => name === after.name);
        return { name: nameOf(server, after), before, after };
      });
  }

  /** A server's name may hold any visible character, so it cannot be a file's. */
  #fileOf(server: string, kind: Kind): string {
    return join(this.#folder, `${digestOf(server).slice(0, 32)}.${kind}.json`);
  }

  #read(server: string, kind: Kind): readonly JsonObject[] {
    const file = this.#fileOf(server, kind);
    if (!fs.existsSync(file)) return [];
    try {
      return Stored.parse(JSON.parse(fs.readFileSync(file, 'utf8').trim())).terms;
    } catch (cause) {
      const gain =
        kind === 'pinned' ? ` to pin the tools of the MCP server "${server}" as they are now` : '';
      throw new TollgateError(
        'configuration_invalid',
        `${file} cannot be read; delete it${gain}.`,
        { cause },
      );
    }
  }

  #write(server: string, kind: Kind, terms: readonly JsonObject[], put: typeof linkIfAbsent): void {
    const file = this.#fileOf(server, kind);
    const draft = `${file}.${process.pid}`;
    ensurePrivateFolder(this.#folder, []);
    try {
      fs.writeFileSync(draft, JSON.stringify({ v: 1, server, terms }), {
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
