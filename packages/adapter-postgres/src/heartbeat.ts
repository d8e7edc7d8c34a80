import type { Claim } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';
import { ignore } from './connections.ts';
import type { Connections } from './connections.ts';

const HEARTBEAT_MS = 1000;

/** The claims that a journal keeps. One statement a second renews them all. */
export class Heartbeat {
  readonly kept = new Map<SessionId, Claim>();
  readonly #connections: Connections;
  readonly #statement: string;
  readonly #timer = setInterval(() => void this.#renew(), HEARTBEAT_MS).unref();
  #isRenewing = false;

  constructor(connections: Connections, schema: string) {
    this.#connections = connections;
    this.#statement = `CALL ${schema}.renew($1, $2)`;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  async #renew(): Promise<void> {
    if (this.#isRenewing || this.kept.size === 0) return;
    this.#isRenewing = true;
    const epochs = [...this.kept.values()].map(({ epoch }) => epoch);
    // A missed beat risks only a takeover, which the holder's next append reports.
    await this.#connections.write(this.#statement, [[...this.kept.keys()], epochs]).catch(ignore);
    this.#isRenewing = false;
  }
}
