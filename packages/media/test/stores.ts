import { RequestToolMediaStore } from '../src/index.ts';
import { PNG } from './images.ts';

export const ownerNamed = (name) => ({ callId: `call-${name}`, executionId: `attempt-${name}` });

export function begin(store = new RequestToolMediaStore(), name = 'a') {
  const owner = ownerNamed(name);
  const controller = new AbortController();
  const execution = store.beginExecution(owner, controller.signal);
  const write = (bytes = PNG, mimeType = 'image/png') =>
    execution.writer.writeImage({ bytes, mimeType });
  return { store, owner, write, abort: () => controller.abort(), ...execution };
}

export const referencesIn = (store) => store.snapshot().images.map(({ reference }) => reference);

/** A snapshot as it comes back from storage, with each image from a call of its own. */
export async function savedSnapshot(...images) {
  const store = new RequestToolMediaStore();
  for (const [index, bytes] of images.entries()) {
    const { write, finish } = begin(store, `saved-${index}`);
    finish([await write(bytes)]);
  }
  return JSON.parse(JSON.stringify(store.snapshot()));
}

/** Well-formed values, each of which no issued reference to `PNG` has. */
export const OTHER_FIELDS = [
  { id: 'image-00000000-0000-4000-8000-000000000000' },
  { mimeType: 'image/gif' },
  { width: 3 },
  { height: 3 },
  { size: 3 },
  { sha256: '0'.repeat(64) },
];
