import { journalContract } from '@tollgate/testing';
import { test } from 'vitest';
import { open } from './scratch.ts';

for (const { name, run } of journalContract) test(name, () => run(open()));
