import { journalContract } from '@tollgate/testing';
import { test } from 'vitest';
import { open } from '../journals.ts';

for (const { name, run } of journalContract) test(name, async () => run(await open()));
