import type { Outbox, Subscription } from '@tollgate/ports';
import type { DerivedOperation, Result } from './operation.ts';
import type { Store } from './store.ts';

/** A journal's outbox. It is written beside the commits of runs, and holds none up. */
export function outboxIn(store: Store): Outbox {
  const { schema } = store;
  const write = (operation: DerivedOperation): Promise<Result> =>
    store.use(() => store.writeDerived(operation));

  return {
    async subscribe(subscription) {
      await write({ kind: 'subscribe', subscription });
    },

    subscriptions: () =>
      store.select<Subscription>(
        `SELECT name, types, since, lapses_at AS "lapsesAt" FROM ${schema}.outbox_subscriptions
         ORDER BY name`,
        [],
      ),

    async lapse(now) {
      await write({ kind: 'lapse', now });
    },

    async take(name, terms) {
      // Most polls find nothing, and need no lock for that.
      const due = await store.select(
        `SELECT FROM ${schema}.outbox WHERE name = $1 AND due_at <= $2 ORDER BY due_at LIMIT 1`,
        [name, terms.now],
      );
      if (due.length === 0) return [];
      const result = await write({ kind: 'take', name, ...terms });
      return result.outcome === 'taken' ? result.deliveries : [];
    },

    async settle(name, id, postponement) {
      await write({ kind: 'settle', name, id, postponement });
    },

    async backlogs() {
      const rows = await store.select<{ name: string; count: number; oldestAt: number | null }>(
        `SELECT name, count(id)::float8 AS count, min(queued_at) AS "oldestAt"
         FROM ${schema}.outbox_subscriptions LEFT JOIN ${schema}.outbox USING (name)
         GROUP BY name ORDER BY name`,
        [],
      );
      return rows.map(({ oldestAt, ...row }) => ({
        ...row,
        ...(oldestAt !== null && { oldestAt }),
      }));
    },
  };
}
