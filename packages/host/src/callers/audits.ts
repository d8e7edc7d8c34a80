import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { StoreVerification } from '@tollgate/types';
import pLimit from 'p-limit';
import type { Caller } from './caller.ts';
import { withoutLocation } from './findings.ts';

/**
 * Verifies tenants' parts of a store. Each check reads the whole log, so they take turns. A tenant has
 * one place in the queue, and so can keep no other out.
 */
export class Audits {
  readonly #runtime: Runtime;
  readonly #inTurn = pLimit(1);
  readonly #tenants = new Set<string>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async verify({ tenant }: Caller, checkpoint: string | undefined): Promise<StoreVerification> {
    if (this.#tenants.has(tenant)) {
      const message = 'Your tenant is being verified already. Try again when that has ended.';
      throw new TollgateError('rate_limited', message);
    }
    this.#tenants.add(tenant);
    try {
      const found = await this.#inTurn(() => this.#runtime.verifyAll({ tenant, checkpoint }));
      return { ...found, problems: found.problems.map(withoutLocation) };
    } finally {
      this.#tenants.delete(tenant);
    }
  }
}
