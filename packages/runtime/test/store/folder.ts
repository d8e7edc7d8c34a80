import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { newFolder, openShop } from './shop.ts';

const ADAPTER = new URL('../../../adapter-sqlite/', import.meta.url);
const { DatabaseSync } = createRequire(ADAPTER)('@photostructure/sqlite');

/** A data folder that lasts for one test. */
export function useFolder() {
  const folder = newFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'journal.db');
  function open() {
    const shop = openShop(path);
    onTestFinished(() => shop.runtime.close());
    return shop;
  }
  return { folder, path, open };
}

/** Asks a journal's file, as another program would. */
export function rowsOf(path, sql) {
  const connection = new DatabaseSync(path, { timeout: 5000 });
  try {
    return connection.prepare(sql).all();
  } finally {
    connection.close();
  }
}
