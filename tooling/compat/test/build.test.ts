import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkOut } from '../src/build.ts';
import { newUser, run, today } from './versions.ts';

test('a shallow clone is told how to get the release', async () => {
  const user = newUser(today);
  const commit = 'git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty -m';
  const script = `git init -q && ${commit} Release && git rev-parse HEAD && ${commit} Later`;
  const released = (await run(user, 'sh', ['-c', script])).stdout.trim();
  await run(user, 'git', ['clone', '--depth', '1', `file://${user.cwd}`, 'shallow']);

  const folder = join(user.cwd, 'release');
  await expect(checkOut(released, folder, join(user.cwd, 'shallow'))).rejects.toThrow(
    'git fetch --unshallow',
  );
  await checkOut(released, folder, user.cwd);
});
