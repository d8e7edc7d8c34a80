import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { compile } from '@tollgate/presets/programs';
import { inspect } from 'node:util';
import { workspaceContract } from '@tollgate/testing';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { localWorkspace } from '../src/index.ts';
import { operation } from './operation.ts';

let scratch;
let root;
let workspace;

beforeEach(() => {
  scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-local-')));
  root = join(scratch, 'root');
  fs.mkdirSync(root);
  workspace = localWorkspace(root);
});
afterEach(() => fs.rmSync(scratch, { recursive: true, force: true }));

const at = (path) => join(root, path);
const link = (path, target) => fs.symlinkSync(target, at(path));
const textAt = (path) => fs.readFileSync(at(path), 'utf8');
function create(path, text = 'old') {
  fs.mkdirSync(dirname(at(path)), { recursive: true });
  fs.writeFileSync(at(path), text);
}

const resolve = (path) => workspace.resolve(operation, path);
const read = (path, range = {}) => workspace.read(operation, { path, maxBytes: 100, ...range });
const write = (path) => workspace.write(operation, { path, bytes: Buffer.from('new') });
const list = (path) => workspace.list(operation, { path, recursive: true, maxEntries: 100 });

async function expectFailure(code, uses, paths) {
  for (const use of uses) {
    for (const path of paths) {
      const error = await use(path).catch((thrown) => thrown);
      const expected = { name: 'PortFailure', code, commit: 'not_committed' };
      expect(error, `${use.name} ${path}`).toMatchObject(expected);
      expect(inspect(error)).not.toContain(scratch);
    }
  }
}
const EVERY_USE = [resolve, read, write, list];

describe('the contract', () => {
  for (const { name, run } of workspaceContract) test(name, () => run(workspace));
});

describe('the root', () => {
  test('must be a folder that exists', () => {
    create('file');
    for (const path of [at('missing'), at('file'), '']) {
      const refused = expect.objectContaining({ code: 'workspace_not_found' });
      expect(() => localWorkspace(path)).toThrow(refused);
    }
  });

  test('may be given through a link, and absolute paths may use either spelling', async () => {
    const described = await workspace.describe(operation);
    link('../alias', root);
    workspace = localWorkspace(at('../alias'));
    expect(await workspace.describe(operation)).toEqual(described);
    expect(await localWorkspace(scratch).describe(operation)).not.toEqual(described);
    expect([await resolve(at('a/b')), await resolve(at('../alias/a/b'))]).toEqual(['a/b', 'a/b']);
    expect(await resolve(root)).toBe('.');
  });
});

describe('links', () => {
  test('resolve to their target, also when it does not exist, and before `..`', async () => {
    create('a/b/file');
    link('short', 'a/b');
    link('chain', at('short/file'));
    link('dangling', 'short/new/file');
    expect(await resolve('chain')).toBe('a/b/file');
    expect(await resolve('short/../x')).toBe('a/x');
    expect(await resolve('missing/../short/file')).toBe('a/b/file');
    expect(await resolve('dangling')).toBe('a/b/new/file');
  });

  test('are written through and kept, and are listed but not followed', async () => {
    link('dangling', 'a/file');
    link('up', '..');
    await write('dangling');
    expect(textAt('a/file')).toBe('new');
    expect((await list('.')).entries).toEqual([
      { path: 'a', kind: 'folder' },
      { path: 'a/file', kind: 'file' },
      { path: 'dangling', kind: 'link' },
      { path: 'up', kind: 'link' },
    ]);
  });

  test('that loop fail cleanly', async () => {
    link('ping', 'pong');
    link('pong', 'ping');
    link('growing', 'growing/more');
    await expectFailure('link_loop', EVERY_USE, ['ping', 'ping/file', 'growing']);
  });

  test('lead nowhere outside, and neither does any other spelling', async () => {
    create('../root-2/file');
    link('folder', '../root-2');
    link('file', at('../root-2/file'));
    link('dangling', '../root-2/new');
    link('self', '.');
    const linked = ['folder', 'folder/new/deep', 'file', 'dangling', 'self/..', 'no/../file'];
    const direct = [scratch, at('../root-2/file'), '../root-2/file/under'];
    await expectFailure('path_outside_workspace', EVERY_USE, [...linked, ...direct]);
    expect(fs.readdirSync(at('../root-2'))).toEqual(['file']);
    expect(textAt('../root-2/file')).toBe('old');
  });

  test('made after a path was resolved are seen by the next use', async () => {
    const path = await resolve('later/file');
    link('later', scratch);
    await expectFailure('path_outside_workspace', EVERY_USE, [path]);
  });
});

describe('hidden paths', () => {
  test('cannot be used by any spelling or link, and are left out of lists', async () => {
    create('state/data/keys/key');
    create('state/data-2');
    link('alias', 'state/data');
    link('../configured', at('state/data'));
    fs.linkSync(at('state/data/keys/key'), at('hard'));
    fs.linkSync(at('state/data-2'), at('harmless'));
    workspace = localWorkspace(root, { hidden: [at('../configured')] });

    const paths = ['state/data', 'alias/keys/key', 'alias/new', 'State/DATA/new', 'hard'];
    await expectFailure('path_protected', EVERY_USE, [...paths, at('x/../state/data/keys')]);
    expect((await list('state')).entries).toEqual([{ path: 'state/data-2', kind: 'file' }]);
    expect((await read('harmless')).sizeBytes).toBe(3);
  });

  test('are protected before they exist, and after they become a link', async () => {
    workspace = localWorkspace(root, { hidden: [at('data')] });
    await expectFailure('path_protected', EVERY_USE, ['data', 'data/journal.db']);
    link('data', 'moved');
    await expectFailure('path_protected', EVERY_USE, ['moved/journal.db']);
  });
});

describe('read-only paths', () => {
  test('can be read but not changed, by any spelling or link', async () => {
    create('settings/real.yaml');
    link('tollgate.yaml', 'settings/real.yaml');
    link('alias', 'settings');
    fs.linkSync(at('settings/real.yaml'), at('hard'));
    workspace = localWorkspace(root, { readOnly: [at('tollgate.yaml')] });

    const paths = ['tollgate.yaml', 'settings/real.yaml', 'alias/real.yaml', at('tollgate.yaml')];
    await expectFailure('path_read_only', [write], paths);
    await write('hard');
    expect(Buffer.from((await read('tollgate.yaml')).bytes).toString()).toBe('old');
  });

  test('cannot be created, as a file or as a folder', async () => {
    link('dangling', 'tollgate.yaml');
    workspace = localWorkspace(root, { readOnly: [at('tollgate.yaml')] });
    const paths = ['tollgate.yaml', 'Tollgate.YAML', 'tollgate.yaml/file', 'dangling'];
    await expectFailure('path_read_only', [write], paths);
    expect(fs.readdirSync(root)).toEqual(['dangling']);
  });
});

test.each([0o600, 0o755, 0o666])('a write keeps the mode, case %#', async (mode) => {
  create('file');
  fs.chmodSync(at('file'), mode);
  await write('file');
  expect([textAt('file'), fs.statSync(at('file')).mode & 0o7777]).toEqual(['new', mode]);
});

test('a name of the greatest length can be written', async () => {
  await write('n'.repeat(255));
  expect(textAt('n'.repeat(255))).toBe('new');
});

test('a pipe is refused, not waited for or replaced', async () => {
  execFileSync('mkfifo', [at('pipe')]);
  await expectFailure('not_a_regular_file', [read, write], ['pipe']);
  await expectFailure('not_a_folder', [list], ['pipe']);
});

test('each wrong request has a code of its own', async () => {
  create('folder/file');
  await expectFailure('path_not_found', [read, list], ['missing', at('missing/file')]);
  await expectFailure('is_a_folder', [read, write], ['', 'folder']);
  await expectFailure('is_a_folder', [write], ['new/']);
  await expectFailure('not_a_folder', [read, write, list], ['folder/file/x']);
  await expectFailure('path_invalid', EVERY_USE, [
    '\0',
    '\ud800',
    'n'.repeat(256),
    'n/'.repeat(3000),
  ]);
  const ranges = [{ offsetBytes: -1 }, { offsetBytes: 0.5 }, { maxBytes: NaN }];
  await expectFailure('range_invalid', [(range) => read('folder/file', range)], ranges);
});

describe('for an ordinary user whose files cannot pass 32 KiB', async () => {
  const child = await compile(new URL('child.ts', import.meta.url));

  function outcomesOf(...uses) {
    fs.chmodSync(scratch, 0o755);
    fs.chmodSync(root, 0o777);
    const node = [process.execPath, child];
    const args = ['-c', 'ulimit -f 64 && exec "$@"', 'sh', ...node, root, JSON.stringify(uses)];
    return JSON.parse(execFileSync('sh', args, { encoding: 'utf8' }));
  }

  test('a write that does not fit leaves the old file, and nothing else', () => {
    create('file');
    fs.chmodSync(at('file'), 0o666);
    const outcomes = outcomesOf(['write', { path: 'file', size: 200_000 }]);
    expect(outcomes).toEqual(['disk_full, not_committed']);
    expect([fs.readdirSync(root), textAt('file')]).toEqual([['file'], 'old']);
  });

  test('permissions are honoured, and one closed folder does not spoil a list', () => {
    create('locked');
    fs.chmodSync(at('locked'), 0o444);
    fs.mkdirSync(at('closed'), 0o000);
    fs.mkdirSync(at('../closed'), 0o000);
    const outcomes = outcomesOf(
      ['write', { path: 'locked' }],
      ['read', { path: 'closed/file', maxBytes: 1 }],
      ['read', { path: '../closed/file', maxBytes: 1 }],
      ['list', { path: '.', recursive: true, maxEntries: 9 }],
    );
    for (const path of ['closed', '../closed']) fs.rmdirSync(at(path));
    expect(outcomes).toMatchObject([
      'permission_denied, not_committed',
      'permission_denied, not_committed',
      'path_outside_workspace, not_committed',
      { entries: [{ path: 'closed' }, { path: 'locked' }] },
    ]);
  });
});
