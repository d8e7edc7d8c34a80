import type { ResponsePart } from '@tollgate/ports';
import type { Json, JsonObject } from '@tollgate/types';
import { parseJson, restoreNumbers } from '@tollgate/types/internal';
import { asObject, asText } from '../fields.ts';

/** A call, or a fragment of one. A missing id, name or arguments is empty. */
interface Call {
  readonly index: number | undefined;
  id: string;
  name: string;
  arguments: string;
  extraContent: Json | undefined;
}

/** Joins streamed fragments into calls, whichever of `id` and `index` a provider leaves out. */
export class ToolCallAssembler {
  readonly #calls: Call[] = [];
  /** The call that last had each id (a string) and each index (a number). */
  readonly #latest = new Map<string | number, Call>();
  #open: Call | undefined;

  add(delta: JsonObject): void {
    const fragment = readFragment(delta);
    let call = fragment.id ? this.#findById(fragment) : this.#findByPlace(fragment);
    if (call) {
      call.id ||= fragment.id;
      // A name may be repeated on every fragment, or come in pieces.
      if (fragment.name !== call.name) call.name += fragment.name;
      call.arguments += fragment.arguments;
      call.extraContent ??= fragment.extraContent;
    } else if (fragment.id || fragment.name || fragment.arguments) {
      call = fragment;
      this.#calls.push(call);
    } else {
      return;
    }
    this.#open = call;
    if (fragment.id) this.#latest.set(fragment.id, call);
    if (fragment.index !== undefined) this.#latest.set(fragment.index, call);
  }

  /** A name that was not offered is passed on as it is, for the gate to reject. */
  parts(toolNames: ReadonlyMap<string, string>): ResponsePart[] {
    return this.#calls.map((call) => ({
      type: 'tool_call',
      name: toolNames.get(call.name) ?? call.name,
      arguments: call.arguments,
      ...(call.id && { providerId: call.id }),
      ...(call.extraContent !== undefined && { opaque: { extra_content: call.extraContent } }),
    }));
  }

  #findById(fragment: Call): Call | undefined {
    const placed = this.#atPlaceOf(fragment);
    const idComesLate = placed?.id === '' && !fragment.name;
    if (placed?.id === fragment.id || idComesLate) return placed;
    // Some providers give one id to all the calls of a response, which then differ by index.
    const known = this.#latest.get(fragment.id);
    const isSibling = fragment.name && fragment.index !== undefined && known?.index !== undefined;
    return isSibling && known.index !== fragment.index ? undefined : known;
  }

  #findByPlace(fragment: Call): Call | undefined {
    const call = this.#atPlaceOf(fragment);
    return call && !beginsAfter(call, fragment) ? call : undefined;
  }

  #atPlaceOf({ index, name }: Call): Call | undefined {
    if (index === undefined) return this.#open;
    const indexComesLate = !name && this.#open?.index === undefined;
    return this.#latest.get(index) ?? (indexComesLate ? this.#open : undefined);
  }
}

/** Whether a fragment with no id is the start of the next call, and not more of this one. */
function beginsAfter(call: Call, fragment: Call): boolean {
  if (!fragment.name || !call.name) return false;
  const isRenamed = fragment.name !== call.name;
  const isWhole = call.arguments.trimEnd().endsWith('}') && parseJson(call.arguments) !== undefined;
  if (isWhole) return isRenamed || fragment.arguments !== '';
  return isRenamed && (fragment.index === undefined || call.arguments !== '');
}

/** Some servers send arguments as JSON, not as text. */
export function hasParsedArguments(delta: Json): boolean {
  return typeof (asObject(asObject(delta).function).arguments ?? '') !== 'string';
}

function readFragment(delta: JsonObject): Call {
  const target = asObject(delta.function);
  const args = target.arguments ?? '';
  return {
    index: typeof delta.index === 'number' ? delta.index : undefined,
    id: asText(delta.id),
    name: asText(target.name),
    arguments: typeof args === 'string' ? args : restoreNumbers(JSON.stringify(args)),
    extraContent: delta.extra_content ?? undefined,
  };
}
