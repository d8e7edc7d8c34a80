import type { ResponsePart } from '@tollgate/ports';
import type { Delta, Json, JsonObject } from '@tollgate/types';
import { asList, asObject, asText } from '../fields.ts';

/** Where reasoning arrives. `content` is Mistral's way: thinking parts among the text parts. */
type ReasoningField = 'reasoning_content' | 'reasoning' | 'content';

/** The field that holds the words of each kind of OpenRouter detail that comes in pieces. */
const DETAIL_TEXT = new Map([
  ['reasoning.text', 'text'],
  ['reasoning.summary', 'summary'],
]);

/** Gathers a response's reasoning, and what is needed to hand it back as it came. */
export class ReasoningAssembler {
  readonly #onDelta: (delta: Delta) => void;
  readonly #details: Record<string, Json>[] = [];
  #field: ReasoningField | undefined;
  #text = '';

  constructor(onDelta: (delta: Delta) => void) {
    this.#onDelta = onDelta;
  }

  addDelta(delta: JsonObject): void {
    // Some servers send the same words under both names.
    if (delta.reasoning_content) this.addText('reasoning_content', asText(delta.reasoning_content));
    else if (delta.reasoning) this.addText('reasoning', asText(delta.reasoning));
    for (const detail of asList(delta.reasoning_details)) this.#addDetail(asObject(detail));
  }

  addText(field: ReasoningField, text: string): void {
    if (text === '') return;
    this.#field ??= field;
    this.#text += text;
    this.#onDelta({ type: 'reasoning_delta', text });
  }

  parts(): ResponsePart[] {
    if (!this.#field && this.#details.length === 0) return [];
    const opaque = {
      ...(this.#field && { field: this.#field }),
      ...(this.#details.length > 0 && { details: this.#details }),
    };
    return [{ type: 'reasoning', text: this.#text, opaque }];
  }

  /** A signature covers a whole block, so the pieces of one are joined again. */
  #addDetail(piece: JsonObject): void {
    const field = DETAIL_TEXT.get(asText(piece.type));
    const open = this.#details.at(-1);
    const sameBlock = open?.type === piece.type && open?.index === piece.index;
    if (!field || !open || !sameBlock || (open.signature && piece[field])) {
      this.#details.push({ ...piece });
      return;
    }
    for (const [name, value] of Object.entries(piece)) {
      if (name === field) open[name] = asText(open[name]) + asText(value);
      else if (value) open[name] = value;
    }
  }
}

/** The fields that hand reasoning back, in an assistant message whose text is `content`. */
export function replayReasoning(
  reasoning: { readonly text: string; readonly opaque?: Json },
  content: string | null,
): object {
  const { field, details } = asObject(reasoning.opaque);
  const text = reasoning.text.toWellFormed();
  if (field === 'content') {
    const thinking = { type: 'thinking', thinking: [{ type: 'text', text }] };
    return { content: content === null ? [thinking] : [thinking, { type: 'text', text: content }] };
  }
  return { ...(typeof field === 'string' && { [field]: text }), reasoning_details: details };
}
