import { memoryJournal } from '@tollgate/runtime';
import { journalContract } from '@tollgate/testing';
import { test } from 'vitest';

test.for(journalContract)('the memory journal: $name', async ({ run }) => {
  const journal = memoryJournal();
  await run(journal);
  await journal.close();
});
