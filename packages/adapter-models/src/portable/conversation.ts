import type { ModelMessage } from '@tollgate/ports';

/** What is rendered as one: a user's message, a model's, or all the results of one step. */
export type Group =
  | Exclude<ModelMessage, { role: 'tool' }>
  | { readonly role: 'tool'; readonly results: readonly ToolResult[] };

export type ToolResult = Extract<ModelMessage, { role: 'tool' }>;

/** Puts one conversation into a provider's shape. */
export interface Renderer<Piece> {
  /** Called once for each group, in order, and again at every request for a group with media. */
  render(group: Group): Piece;
  /** Called once for each group, after its first rendering. */
  added?(group: Group): void;
}

type Entry<Piece> = { readonly piece: Piece } | { readonly mediaAt: number };

/**
 * A history that only ever grows, so that each message is rendered once. Media is the exception:
 * it is rendered from each request's own messages, so nothing here keeps its bytes alive.
 */
export class Conversation<Piece> {
  readonly #renderer: Renderer<Piece>;
  readonly #messages: (ModelMessage | WeakRef<ModelMessage>)[] = [];
  readonly #entries: Entry<Piece>[] = [];

  constructor(renderer: Renderer<Piece>) {
    this.#renderer = renderer;
  }

  isPrefixOf(messages: readonly ModelMessage[]): boolean {
    if (messages.length < this.#messages.length) return false;
    return this.#messages.every(
      (known, index) => (known instanceof WeakRef ? known.deref() : known) === messages[index],
    );
  }

  /** One piece for each group of `messages`, which must extend this conversation. */
  render(messages: readonly ModelMessage[]): Piece[] {
    const pieces = this.#entries.map((entry) =>
      'piece' in entry ? entry.piece : this.#renderer.render(groupAt(messages, entry.mediaAt)),
    );
    while (this.#messages.length < messages.length) {
      const start = this.#messages.length;
      const group = groupAt(messages, start);
      const members = group.role === 'tool' ? group.results : [group];
      const piece = this.#renderer.render(group);
      this.#renderer.added?.(group);
      this.#entries.push(members.some(hasMedia) ? { mediaAt: start } : { piece });
      for (const member of members) {
        this.#messages.push(hasMedia(member) ? new WeakRef(member) : member);
      }
      pieces.push(piece);
    }
    return pieces;
  }
}

function hasMedia({ media = [] }: ModelMessage): boolean {
  return media.length > 0;
}

function groupAt(messages: readonly ModelMessage[], start: number): Group {
  const first = messages[start];
  if (first && first.role !== 'tool') return first;
  const results: ToolResult[] = [];
  let next = messages[start];
  while (next?.role === 'tool') next = messages[start + results.push(next)];
  return { role: 'tool', results };
}
