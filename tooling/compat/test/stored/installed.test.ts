// A user upgrades the command, and changes nothing else: not their folder, nor their state folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configurationFor, startModel } from '../model.ts';
import { recordedClient } from '../recorders.ts';
import {
  newDatabase,
  newSigningKey,
  newUser,
  releases,
  startServer,
  today,
  tollgate,
} from '../versions.ts';

const POSTGRES = 'journal: { type: postgres, urlEnv: DATABASE_URL, signingKeyFile: ../key.pem }\n';

const CASES = releases.flatMap((release) =>
  ['SQLite', 'Postgres'].map((kind) => [release.name, kind, release]),
);

describe.each(CASES)("what %s's command stored on %s", (_name, kind, release) => {
  async function install() {
    const isShared = kind === 'Postgres';
    const configuration = configurationFor(await startModel()) + (isShared ? POSTGRES : '');
    return newUser(release, {
      files: { 'tollgate.yaml': configuration, '../key.pem': newSigningKey() },
      env: isShared ? { DATABASE_URL: await newDatabase() } : {},
    });
  }
  const written = (user) => readFileSync(join(user.cwd, 'a.txt'), 'utf8');

  test('a waiting run is found, approved, resumed from another folder, and verified', async () => {
    const user = await install();
    const run = await tollgate(release, user, 'run', 'Write a.txt', '--session', 'old', '--json');
    const [{ id }] = JSON.parse(run.stdout).waiting;

    expect((await tollgate(today, user, 'approvals')).stdout).toContain(id);
    expect((await tollgate(today, user, 'sessions')).stdout).toContain('old');
    expect(await tollgate(today, user, 'approve', id)).toMatchObject({ exitCode: 0 });
    const elsewhere = { ...user, cwd: newUser(today).cwd };
    const flags = kind === 'Postgres' ? ['--config', join(user.cwd, 'tollgate.yaml')] : [];
    expect(await tollgate(today, elsewhere, 'resume', 'old', ...flags)).toMatchObject({
      exitCode: 0,
    });
    expect(written(user)).toBe('Hello\n');
    expect(await tollgate(today, user, 'verify', 'old')).toMatchObject({ exitCode: 0 });
  });

  test("a server's waiting execution keeps its key, and is approved on the next server", async () => {
    const user = await install();
    const order = ['/v1/executions', { text: 'Write a.txt' }, { 'idempotency-key': 'ticket-7' }];
    const old = await startServer(release, user);
    const before = recordedClient({ ...old, routes: [] }, []);
    const accepted = await before.post(...order);
    const execution = `/v1/executions/${accepted.id}`;
    const { waiting } = await before.reaches(execution, 'waiting');
    await old.program.stop('SIGTERM');
    // The changelog's upgrade step: nothing in a shared state folder says whose the session is.
    if (kind === 'SQLite')
      expect(await tollgate(today, user, 'adopt', '--all')).toMatchObject({ exitCode: 0 });

    const after = recordedClient({ ...(await startServer(today, user)), routes: [] }, []);
    expect(await after.post(...order)).toMatchObject(accepted);
    expect((await after.get('/v1/requests')).items).toMatchObject(waiting);
    await after.post(`/v1/requests/${waiting[0].id}/approve`, {});
    await after.reaches(execution, 'completed');
    expect(written(user)).toBe('Hello\n');
    expect(await after.get(`/v1/sessions/${accepted.sessionId}/verify`)).toMatchObject({
      ok: true,
    });
  });
});
