import { createRuntime, inProcessEngine } from '@tollgate/runtime';
import { expect, test } from 'vitest';
import { startServer } from '../src/index.ts';

test('a runtime with no journal is not served', async () => {
  const starting = startServer({ runtime: createRuntime({}), engine: inProcessEngine(), port: 0 });
  await expect(starting).rejects.toThrow(/^runtime: .*sqliteJournal.*memoryJournal/);
});
