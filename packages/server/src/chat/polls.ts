import { hash } from 'node:crypto';
import { chatSessionOf, ownChat } from '@tollgate/host/internal/callers';
import type { Caller, Chat, ChatAddress } from '@tollgate/host/internal/callers';
import type { Runtime } from '@tollgate/runtime';
import { LRUCache } from 'lru-cache';

const MAX_POLLERS = 50_000;

/**
 * Answers pages that keep asking what is new. Far more chats are open than a runtime keeps in memory,
 * so this remembers who was let into which, and as of what event. While that is the last, no other is read.
 */
export class Polls {
  readonly #runtime: Runtime;
  readonly #admitted = new LRUCache<string, number>({ max: MAX_POLLERS });

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** A caller's chat, unless nothing has happened in it since the sequence `after`. */
  async chatAfter(caller: Caller, address: ChatAddress, after = 0): Promise<Chat | undefined> {
    const sessionId = chatSessionOf(caller, address);
    const key = hash('sha256', JSON.stringify([sessionId, caller.id, address.attributes]));
    const isKnown = after > 0 && this.#admitted.get(key) === after;
    if (isKnown && (await this.#runtime.endsAt(sessionId, after))) return undefined;
    const chat = await ownChat(this.#runtime, caller, address);
    if (chat.sequence === 0) return chat;
    this.#admitted.set(key, chat.sequence);
    return chat.sequence === after ? undefined : chat;
  }
}
