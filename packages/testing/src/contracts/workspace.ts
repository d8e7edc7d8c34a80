import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import type { Listing, WorkspaceSession } from '@tollgate/ports';
import { WorkspaceId } from '@tollgate/types';
import { operation } from '../operation.ts';
import { assertFails } from './contract.ts';
import type { ContractCase } from './contract.ts';

function write(workspace: WorkspaceSession, path: string, text = path): Promise<void> {
  return workspace.write(operation(), { path, bytes: Buffer.from(text) });
}

async function read(workspace: WorkspaceSession, path: string): Promise<string> {
  const { bytes } = await workspace.read(operation(), { path, maxBytes: 1_000_000 });
  return Buffer.from(bytes).toString();
}

function list(workspace: WorkspaceSession, path: string, maxEntries = 100): Promise<Listing> {
  return workspace.list(operation(), { path, recursive: true, maxEntries });
}

/** What every `WorkspaceSession` must do, for any test runner. Give each case an empty one. */
export const workspaceContract: readonly ContractCase<WorkspaceSession>[] = [
  {
    name: 'describes itself with one valid id',
    async run(workspace) {
      const { id } = await workspace.describe(operation());
      assert.equal((await workspace.describe(operation())).id, WorkspaceId.parse(id));
    },
  },
  {
    name: 'gives one spelling for a path, whether or not it exists',
    async run(workspace) {
      const resolve = (path: string): Promise<string> => workspace.resolve(operation(), path);
      for (const root of ['.', './', 'a/..']) assert.equal(await resolve(root), '.');
      const spellings = ['a/b', './a//b', 'a/./b/', 'a/c/../b', 'x/../a/b'];
      for (const path of spellings) assert.equal(await resolve(path), 'a/b');
      await write(workspace, 'x/../a/b', 'text');
      for (const path of spellings) assert.equal(await resolve(path), 'a/b');
      assert.equal(await read(workspace, './a/c/../b'), 'text');
    },
  },
  {
    name: 'forbids every use of a path that leads outside',
    async run(workspace) {
      const forbidden = { kind: 'forbidden' } as const;
      for (const path of ['..', '../outside', 'a/../../outside']) {
        await assertFails(workspace.resolve(operation(), path), forbidden);
        await assertFails(read(workspace, path), forbidden);
        await assertFails(write(workspace, path), forbidden);
        await assertFails(list(workspace, path), forbidden);
      }
    },
  },
  {
    name: 'says that a git hook runs outside the sandbox, and that source does not',
    async run(workspace) {
      assert.equal(await workspace.runsUnsandboxed(operation(), '.git/hooks/pre-commit'), true);
      assert.equal(await workspace.runsUnsandboxed(operation(), 'src/hooks/main.ts'), false);
    },
  },
  {
    name: 'keeps any bytes under any name, creating its folders',
    async run(workspace) {
      const bytes = Uint8Array.from({ length: 300_000 }, (_, index) => index % 256);
      for (const path of ['a/b/c', '..dots', '-rf', 'with space/😀 $HOME %20 [1].txt']) {
        await workspace.write(operation(), { path, bytes });
        const content = await workspace.read(operation(), { path, maxBytes: bytes.length });
        assert.equal(Buffer.compare(content.bytes, bytes), 0);
      }
    },
  },
  {
    name: 'writes only over the version that it is told to replace',
    async run(workspace) {
      const replace = (text: string, replaces: string | null): Promise<void> =>
        workspace.write(operation(), { path: 'a/b', bytes: Buffer.from(text), replaces });
      const changed = { kind: 'conflict', code: 'file_changed', commit: 'not_committed' } as const;
      await assertFails(replace('one', hash('sha256', '')), changed);
      await replace('one', null);
      await assertFails(replace('two', null), changed);
      await assertFails(replace('two', hash('sha256', 'One')), changed);
      assert.equal(await read(workspace, 'a/b'), 'one');

      const texts = ['two', 'six', 'ten'];
      const raced = await Promise.allSettled(
        texts.map((text) => replace(text, hash('sha256', 'one'))),
      );
      const written = texts.filter((_, index) => raced[index]?.status === 'fulfilled');
      assert.deepEqual(written, [await read(workspace, 'a/b')]);
      assert.equal((await list(workspace, 'a')).entries.length, 1);
    },
  },
  {
    name: 'reads a range, and gives the size of the whole file',
    async run(workspace) {
      await write(workspace, 'digits', '0123456789');
      const ranges = [
        [0, 4, '0123'],
        [3, 2, '34'],
        [8, 5, '89'],
        [2, 0, ''],
        [99, 5, ''],
      ] as const;
      for (const [offsetBytes, maxBytes, expected] of ranges) {
        const content = await workspace.read(operation(), {
          path: 'digits',
          offsetBytes,
          maxBytes,
        });
        assert.equal(Buffer.from(content.bytes).toString(), expected);
        assert.equal(content.sizeBytes, 10);
      }
    },
  },
  {
    name: 'replaces a file whole, so that no reader sees a mixture',
    async run(workspace) {
      const versions = ['a'.repeat(900_000), 'b'.repeat(600_000), 'c'];
      await write(workspace, 'file', 'c');
      const writes = Promise.all(versions.map((text) => write(workspace, 'file', text)));
      for (let round = 0; round < 20; round++) {
        assert.ok(versions.includes(await read(workspace, 'file')), 'read part of a write');
      }
      await writes;
      await write(workspace, 'file', '');
      assert.equal(await read(workspace, 'file'), '');
      assert.deepEqual((await list(workspace, '.')).entries, [{ path: 'file', kind: 'file' }]);
    },
  },
  {
    name: 'lists in order of path, one level or all, and says when it stopped early',
    async run(workspace) {
      assert.deepEqual(await list(workspace, '.'), { entries: [], truncated: false });
      for (const path of ['b', 'a/z/deep', 'a.txt', 'Z', '.dot']) await write(workspace, path);
      const entries = ['.dot', 'Z', 'a', 'a.txt', 'a/z', 'a/z/deep', 'b'].map((path) => ({
        path,
        kind: path === 'a' || path === 'a/z' ? 'folder' : 'file',
      }));
      assert.deepEqual(await list(workspace, '.', 7), { entries, truncated: false });
      const firstFour = { entries: entries.slice(0, 4), truncated: true };
      assert.deepEqual(await list(workspace, '.', 4), firstFour);
      const level = { path: './a/', recursive: false, maxEntries: 9 };
      assert.deepEqual((await workspace.list(operation(), level)).entries, [entries[4]]);
    },
  },
  {
    name: 'tells a missing path from one of the wrong kind',
    async run(workspace) {
      await write(workspace, 'folder/file', 'kept');
      await assertFails(read(workspace, 'missing'), { kind: 'not_found' });
      await assertFails(list(workspace, 'missing'), { kind: 'not_found' });
      await assertFails(read(workspace, 'folder'), { kind: 'invalid' });
      await assertFails(list(workspace, 'folder/file'), { kind: 'invalid' });
      for (const path of ['.', 'folder', 'folder/file/a', 'folder/file/a/b', 'nul\0']) {
        await assertFails(write(workspace, path), { kind: 'invalid' });
      }
      assert.equal(await read(workspace, 'folder/file'), 'kept');
    },
  },
  {
    name: 'does nothing for an operation that is cancelled or out of time',
    async run(workspace) {
      const path = 'file';
      for (const [over, kind] of [
        [operation({ signal: AbortSignal.abort() }), 'canceled'],
        [operation({ deadline: 0 }), 'timeout'],
      ] as const) {
        await assertFails(workspace.write(over, { path, bytes: Uint8Array.of(1) }), { kind });
        await assertFails(workspace.read(over, { path, maxBytes: 1 }), { kind });
        await assertFails(workspace.list(over, { path, recursive: false, maxEntries: 1 }), {
          kind,
        });
      }
      assert.deepEqual((await list(workspace, '.')).entries, []);
    },
  },
];
