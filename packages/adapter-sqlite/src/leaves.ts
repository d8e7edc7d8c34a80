import type { LogAppend, LogHead, NodeId, PlacedLeaf, ReceiptLog } from '@tollgate/ports';
import type { Hold, SessionId } from '@tollgate/types';
import type { Database } from './database.ts';
import type { Statement } from './statement.ts';

type HeadRow = [
  revision: number,
  size: number,
  checkpoint: string | null,
  edge: string,
  hold: string | null,
  endedOrigins: string,
];
type LeafRow = [position: number, body: string, sessionId: SessionId | null, callId: string | null];

const leafOf = ([position, body, sessionId, callId]: LeafRow): PlacedLeaf => ({
  position,
  body,
  ...(sessionId !== null && { sessionId }),
  ...(callId !== null && { callId }),
});

/** The receipt log's tables. The caller supplies the transaction. */
export class Leaves {
  readonly #sql;

  constructor(database: Database) {
    const leaves = (filter: string): Statement<LeafRow> =>
      database.prepare<LeafRow>(`SELECT * FROM log_leaves WHERE ${filter} ORDER BY position`);
    this.#sql = {
      head: database.prepare<HeadRow>('SELECT * FROM log'),
      range: leaves('position >= ? AND position < ?'),
      ofSession: leaves('session_id = ?'),
      ofCalls: leaves('session_id = ? AND call_id IN (SELECT value FROM json_each(?))'),
      node: database.prepare<[string]>(
        'SELECT hash FROM log_nodes WHERE level = ? AND position = ?',
      ),
      advance: database.prepare<[size: number]>(
        `UPDATE log SET revision = revision + 1, size = size + ?, checkpoint = ?, edge = ?
         WHERE revision = ? RETURNING size`,
      ),
      addLeaf: database.prepare('INSERT INTO log_leaves VALUES (?, ?, ?, ?)'),
      addNode: database.prepare('INSERT INTO log_nodes VALUES (?, ?, ?)'),
      setHold: database.prepare(
        'UPDATE log SET revision = revision + 1, hold = ?, ended_origins = ? WHERE revision = ?',
      ),
      forget: database.prepare(
        'UPDATE log_leaves SET session_id = NULL, call_id = NULL WHERE session_id = ?',
      ),
    };
  }

  head(): LogHead {
    const row = this.#sql.head.get();
    if (!row) throw new Error('its table "log" is empty');
    const [revision, size, checkpoint, edge, hold, endedOrigins] = row;
    return {
      revision,
      size,
      ...(checkpoint !== null && { checkpoint }),
      edge: JSON.parse(edge) as string[],
      ...(hold !== null && { hold: JSON.parse(hold) as Hold }),
      endedOrigins: JSON.parse(endedOrigins) as string[],
    };
  }

  range(start: number, end: number): PlacedLeaf[] {
    return this.#sql.range.all(start, end).map(leafOf);
  }

  about(sessionId: SessionId, callIds?: readonly string[]): PlacedLeaf[] {
    const { ofSession, ofCalls } = this.#sql;
    const rows = callIds
      ? ofCalls.all(sessionId, JSON.stringify(callIds))
      : ofSession.all(sessionId);
    return rows.map(leafOf);
  }

  node({ level, index }: NodeId): string | undefined {
    return this.#sql.node.get(level, index)?.[0];
  }

  /** False, with nothing changed, if the log has another revision. */
  append({ revision, leaves, nodes, checkpoint, edge }: LogAppend): boolean {
    const { advance, addLeaf, addNode } = this.#sql;
    const [row] = advance.all(leaves.length, checkpoint, JSON.stringify(edge), revision);
    if (!row) return false;
    let position = row[0] - leaves.length;
    for (const { body, sessionId = null, callId = null } of leaves)
      addLeaf.run(position++, body, sessionId, callId);
    for (const { level, index, hash } of nodes) addNode.run(level, index, hash);
    return true;
  }

  setHold({ revision, hold, endedOrigins }: Parameters<ReceiptLog['setHold']>[0]): boolean {
    const texts = [JSON.stringify(hold), JSON.stringify(endedOrigins)];
    return this.#sql.setHold.run(...texts, revision).changes > 0;
  }

  forget(sessionId: SessionId): void {
    this.#sql.forget.run(sessionId);
  }
}
