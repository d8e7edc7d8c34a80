import type { SessionId } from '@tollgate/types';
import type { AnyOperation, Result } from './operation.ts';

/**
 * The bindings that this process has been told of, and that no commit of its own has made durable.
 *
 * Binding a key waits for no disk and no standby. Postgres has one log, which it syncs and ships in
 * order, so a later commit that waits covers every binding that it could see, whoever made it. But
 * the server can crash or fail over in between, and a claim outlives that. So the later commit
 * also states these bindings again, and puts back any that were lost.
 */
export class UnsyncedKeys {
  readonly #holder: string;
  readonly #bindings = new Map<string, SessionId>();

  constructor(holder: string) {
    this.#holder = holder;
  }

  /** The operation, if any, that must begin this batch, as JSON. */
  toSendBefore(batch: readonly AnyOperation[]): string[] {
    const syncsSession = batch.some(
      (one) => 'sessionId' in one && one.kind !== 'claim' && one.kind !== 'bind_key',
    );
    if (this.#bindings.size === 0 || !syncsSession) return [];
    const bindings = Object.fromEntries(this.#bindings);
    return [JSON.stringify({ kind: 'restore_keys', holder: this.#holder, bindings })];
  }

  /** Takes note of a batch that was committed. */
  note(batch: readonly AnyOperation[], results: readonly Result[]): void {
    for (const [index, operation] of batch.entries()) {
      const result = results[index];
      if (operation.kind === 'bind_key' && result?.outcome === 'bound' && result.sessionId)
        this.#bindings.set(operation.callKey, result.sessionId);
    }
    // A transaction that changed nothing has not waited. An append always changes a row.
    const hasWaited = results.some(
      ({ outcome }, index) => outcome === 'done' && batch[index]?.kind === 'append',
    );
    if (hasWaited) this.#bindings.clear();
  }
}
