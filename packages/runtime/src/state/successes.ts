import { digestOf } from '@tollgate/toolset/internal';
import type { CallId, Json, JsonObject } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import { LRUCache } from 'lru-cache';

/** A policy asks in a few ways, unless it takes the names of the arguments from a call. */
const MAX_INDEXES = 32;

/** A call that succeeded. `position` is how many events its session had then. */
export interface Success {
  readonly callId: CallId;
  readonly tool: string;
  readonly args: Json;
  readonly output: string;
  readonly position: number;
  readonly time: number;
  /** Its output as a policy gets it, once one has asked. */
  result?: Json;
}

/** The successes by their tool and the values of some arguments, as far as it has `read` them. */
interface Index {
  read: number;
  readonly byValues: Map<string, Success[]>;
}

const valuesOf = (tool: string, args: JsonObject, names: readonly string[]): string =>
  digestOf([tool, names.map((name) => args[name])]);

/** A session's successful calls, for a policy's `last`. A lookup costs the same however many there are. */
export class Successes {
  readonly #all: Success[] = [];
  #indexes?: LRUCache<string, Index>;

  add(success: Success): void {
    this.#all.push(success);
  }

  /** The newest call of these tools whose arguments include these, of those that `counts` accepts. */
  last(
    tools: readonly string[],
    args: JsonObject,
    counts: (success: Success) => boolean,
  ): Success | undefined {
    const names = Object.keys(args).sort();
    const { byValues } = this.#indexBy(names);
    const [newest] = tools
      .flatMap((tool) => byValues.get(valuesOf(tool, args, names))?.findLast(counts) ?? [])
      .sort((left, right) => right.position - left.position);
    return newest;
  }

  #indexBy(names: readonly string[]): Index {
    const indexes = (this.#indexes ??= new LRUCache({ max: MAX_INDEXES }));
    const id = JSON.stringify(names);
    const index = indexes.get(id) ?? { read: 0, byValues: new Map<string, Success[]>() };
    indexes.set(id, index);
    for (const success of this.#all.slice(index.read)) {
      const args = isJsonObject(success.args) ? success.args : {};
      if (!names.every((name) => Object.hasOwn(args, name))) continue;
      const values = valuesOf(success.tool, args, names);
      const alike = index.byValues.get(values);
      if (alike) alike.push(success);
      else index.byValues.set(values, [success]);
    }
    index.read = this.#all.length;
    return index;
  }
}
