import * as fs from 'node:fs';
import { join } from 'node:path';
import { OperationContext } from '@tollgate/ports';
import { expect, onTestFinished, test } from 'vitest';
import { openService } from '../src/service/service.ts';
import { folderWith } from './folder.ts';

const SETTINGS = 'server:\n  backups: copies';
const by = { by: 'lead' };

async function served(options) {
  const service = await openService(options);
  onTestFinished(() => service.close());
  return service.serverOptions();
}

test('a server has no backups unless the settings name a folder', async () => {
  expect(await served(folderWith(''))).not.toHaveProperty('backups');
});

test('after a restore, a run that was finished since the backup does not act again', async () => {
  const options = folderWith(SETTINGS);
  const { backups, automations, runtime } = await served(options);
  const inputs = { path: 'paid.txt', content: 'Paid' };
  const body = { type: 'tool', id: 'pay', tool: 'write_file', inputs };
  await automations.publish({ name: 'job', objective: 'Pay', body }, by);
  await automations.grant('job', by);
  const { id } = await automations.start('job', by);
  expect(await backups.list()).toEqual([]);
  const taken = await backups.take('monday.db');
  expect([await backups.list(), await backups.describe('monday.db')]).toEqual([
    ['monday.db'],
    taken,
  ]);

  expect((await automations.resume(id)).status).toBe('completed');
  const paid = join(options.cwd, 'paid.txt');
  fs.rmSync(paid);
  await backups.restore('monday.db');
  await expect(automations.resume(id)).rejects.toMatchObject({ code: 'journal_on_hold' });
  await runtime.liftHold(by);
  const { failure } = await automations.resume(id);
  expect([failure.code, fs.existsSync(paid)]).toEqual(['automation_run_on_hold', false]);
  expect((await automations.run('job', by)).status).toBe('completed');
});

test('a name is never a path, nor that of a file beside a backup', async () => {
  const { backups } = await served(folderWith(SETTINGS));
  const names = [
    '',
    '..',
    '../data/journal.db',
    'a/b',
    'a\\b',
    '.gitignore',
    'a\n',
    'a.KEY',
    'a-wal',
  ];
  for (const name of [...names, 'a'.repeat(129)])
    for (const use of ['take', 'describe', 'restore'])
      await expect(backups[use](name)).rejects.toMatchObject({ code: 'request_invalid' });
});

test('tools cannot read the folder, even inside the workspace', async () => {
  const options = folderWith(SETTINGS);
  for (const folder of ['copies', 'other']) {
    fs.mkdirSync(join(options.cwd, folder));
    fs.writeFileSync(join(options.cwd, folder, 'monday'), 'Hi');
  }
  const { runtime } = await served(options);
  const workspace = await runtime.options.workspace('@default:s');
  const operation = new OperationContext({
    operationId: 'read',
    executionId: 'read',
    deadline: Infinity,
    signal: new AbortController().signal,
  });
  const read = (path) => workspace.read(operation, { path, maxBytes: 1000 });
  await read('other/monday');
  await expect(read('copies/monday')).rejects.toMatchObject({ kind: 'forbidden' });
});

test.each([
  ['data', /outside the data folder/],
  ['data/not/yet', /outside the data folder/],
  ['link/copies', /outside the data folder/],
  ['.', /a folder of its own/],
  ['tollgate.yaml', /this is a file/],
])('the folder %s is refused with its line', async (folder, problem) => {
  const options = folderWith(`server:\n  backups: ${folder}`);
  fs.mkdirSync(join(options.cwd, 'data'));
  fs.symlinkSync('data', join(options.cwd, 'link'));
  const error = await served(options).catch((thrown) => thrown);
  expect(error.message).toMatch(/^tollgate.yaml:2: server.backups: /);
  expect(error.message).toMatch(problem);
});
