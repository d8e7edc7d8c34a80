import type { BlobStore } from '@tollgate/ports';
import { assertStorable } from '@tollgate/ports/internal';
import type { SessionId } from '@tollgate/types';
import type { Database } from './database.ts';

/** The blob table, and a way to empty one session's part of it within a larger write. */
export interface Blobs {
  readonly store: BlobStore;
  readonly remove: (sessionId: SessionId) => void;
}

export function openBlobs(database: Database): Blobs {
  // When SQLite moves a row between pages, it can leave a copy that `secure_delete` never sees.
  // A page of padding pushes all the bytes onto overflow pages, which never move.
  const put = database.prepare(
    'REPLACE INTO blobs VALUES (?, ?, zeroblob((SELECT page_size FROM pragma_page_size)), ?)',
  );
  const get = database.prepare<[Uint8Array]>(
    'SELECT bytes FROM blobs WHERE session_id = ? AND key = ?',
  );
  const clear = database.prepare('DELETE FROM blobs WHERE session_id = ?');
  const retain = database.prepare(
    'DELETE FROM blobs WHERE session_id = ? AND key NOT IN (SELECT value FROM json_each(?))',
  );
  const remove = (sessionId: SessionId): void => void clear.run(sessionId);

  return {
    remove,
    store: {
      async put(sessionId, key, bytes) {
        assertStorable(key);
        await database.write(() => put.run(sessionId, key, bytes));
      },
      async get(sessionId, key) {
        assertStorable(key);
        return database.read(() => get.get(sessionId, key)?.[0]);
      },
      clear: (sessionId) => database.erase(() => remove(sessionId)),
      async retain(sessionId, keys) {
        for (const key of keys) assertStorable(key);
        await database.erase(() => void retain.run(sessionId, JSON.stringify(keys)));
      },
    },
  };
}
