// A user upgrades the command, and keeps their folder and their state folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { configurationFor, startModel } from '../model.ts';
import { testPromises } from '../promises.ts';
import { recordedClient } from '../recorders.ts';
import {
  newDatabase,
  newSigningKey,
  newUser,
  releases,
  run,
  startServer,
  today,
  tollgate,
} from '../versions.ts';

const POSTGRES = 'journal: { type: postgres, urlEnv: DATABASE_URL, signingKeyFile: ../key.pem }\n';

const written = (user) => readFileSync(join(user.cwd, 'a.txt'), 'utf8');

/** A waiting run is found, approved, resumed from another folder, and verified. */
async function carryRunOn({ release, user, kind, upgrade }) {
  const { stdout } = await tollgate(
    release,
    user,
    'run',
    'Write a.txt',
    '--session',
    'old',
    '--json',
  );
  const [{ id }] = JSON.parse(stdout).waiting;
  await upgrade();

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
}

/** A waiting execution keeps its key, and is approved on the next server. */
async function carryExecutionOn({ release, user, upgrade }) {
  const order = ['/v1/executions', { text: 'Write a.txt' }, { 'idempotency-key': 'ticket-7' }];
  const old = await startServer(release, user);
  const before = recordedClient({ ...old, routes: [] }, []);
  const accepted = await before.post(...order);
  const execution = `/v1/executions/${accepted.id}`;
  const { waiting } = await before.reaches(execution, 'waiting');
  await old.program.stop('SIGTERM');
  await upgrade();

  const after = recordedClient({ ...(await startServer(today, user)), routes: [] }, []);
  expect(await after.post(...order)).toMatchObject(accepted);
  expect((await after.get('/v1/requests')).items).toMatchObject(waiting);
  await after.post(`/v1/requests/${waiting[0].id}/approve`, {});
  await after.reaches(execution, 'completed');
  expect(written(user)).toBe('Hello\n');
  expect(await after.get(`/v1/sessions/${accepted.sessionId}/verify`)).toMatchObject({
    ok: true,
  });
}

const SUBJECTS = ['SQLite', 'Postgres'].flatMap((kind) => [
  { name: `run on ${kind}`, kind, carryOn: carryRunOn },
  { name: `server on ${kind}`, kind, carryOn: carryExecutionOn },
]);

describe.each(releases)('$name', (release) => {
  testPromises(release, 'store', SUBJECTS, {
    // What the user types between the two versions. An upgrade step may add to it.
    promised: () => ({ script: '# Install' }),

    async check({ script }, { kind, carryOn }) {
      const isShared = kind === 'Postgres';
      const configuration = configurationFor(await startModel()) + (isShared ? POSTGRES : '');
      const user = newUser(release, {
        files: { 'tollgate.yaml': configuration, '../key.pem': newSigningKey() },
        env: isShared ? { DATABASE_URL: await newDatabase() } : {},
      });
      async function upgrade() {
        user.env.PATH = newUser(today).env.PATH;
        expect(await run(user, 'sh', ['-ec', script])).toMatchObject({ exitCode: 0 });
      }
      await carryOn({ release, user, kind, upgrade });
    },
  });
});
