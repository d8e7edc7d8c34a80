import type { Outbox } from '@tollgate/ports';
import { codeOf } from '@tollgate/types/internal';
import type { Database } from './database.ts';
import { orMend } from './failures.ts';
import { OutboxTables } from './outbox-tables.ts';

/** A journal's outbox, and the way to it from within a larger write. */
export interface OpenOutbox {
  readonly outbox: Outbox;
  readonly inWrite: <Result>(work: (tables: OutboxTables) => Result) => Result;
}

/** Damage to its tables must hold up no list and no erasure, so whatever meets any has them mended. */
export function openOutbox(database: Database, mend: () => void): OpenOutbox {
  let prepared: OutboxTables | undefined;
  const tables = (): OutboxTables => (prepared ??= new OutboxTables(database));
  const inWrite: OpenOutbox['inWrite'] = (work) => orMend(mend, () => work(tables()));

  const writeUnsynced = <Result>(work: (tables: OutboxTables) => Result): Promise<Result> =>
    database.writeUnsynced(() => inWrite(work));

  const read = <Result>(query: (tables: OutboxTables) => Result): Promise<Result> =>
    database
      .read(() => query(tables()))
      .catch((error: unknown) => {
        if (codeOf(error) !== 'journal_corrupt') throw error;
        return writeUnsynced(query);
      });

  const outbox: Outbox = {
    subscribe: (subscription) =>
      database.write(() => inWrite((own) => own.subscribe(subscription))),
    subscriptions: () => read((own) => own.subscriptions()),
    lapse: (now) => writeUnsynced((own) => own.lapse(now)),
    async take(name, terms) {
      // Most polls find nothing, and need no write lock for that.
      if (!(await read((own) => own.hasDue(name, terms.now)))) return [];
      return writeUnsynced((own) => own.take(name, terms));
    },
    settle: (name, id, postponement) => writeUnsynced((own) => own.settle(name, id, postponement)),
    backlogs: () => read((own) => own.backlogs()),
  };
  return { outbox, inWrite };
}
