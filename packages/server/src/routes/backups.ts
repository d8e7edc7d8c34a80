import { TollgateError } from '@tollgate/types';
import { codeOf, messageOf } from '@tollgate/types/internal';
import { z } from 'zod';
import { route } from '../http/route.ts';
import type { Services } from '../http/route.ts';
import type { Backups } from '../options.ts';
import { pageOf } from './shapes.ts';

const Named = z.strictObject({ name: z.string() });

const Backup = Named.extend({
  takenAt: z.number().optional(),
  format: z.number(),
  sessions: z.number(),
  leaves: z.number().describe('The size of its receipt log.'),
})
  .strip()
  .meta({ id: 'Backup' });

function backupsIn({ backups }: Services): Backups {
  if (backups) return backups;
  throw new TollgateError(
    'backups_not_configured',
    'This server keeps no backups. Set `server.backups` to a folder, with a SQLite journal.',
  );
}

/** A format that is too new is the backup's fault here, and not the server's own journal's. */
function blameBackup(cause: unknown): never {
  if (codeOf(cause) !== 'journal_format_unsupported') throw cause;
  throw new TollgateError('backup_invalid', messageOf(cause), { cause });
}

/** Copies of the whole store. They stay on the server, and no route gives one's bytes. */
export const backupRoutes = [
  route({
    method: 'get',
    path: '/v1/backups',
    access: ['operate'],
    summary: 'The names of the backups',
    responses: { 200: pageOf(Named) },
    handler: async (_request, services) => ({
      items: (await backupsIn(services).list()).map((name) => ({ name })),
    }),
  }),

  route({
    method: 'post',
    path: '/v1/backups',
    access: ['operate'],
    summary: 'Take a backup, while the server goes on',
    body: Named,
    responses: { 201: Backup },
    async handler({ body: { name }, exchange }, services) {
      const backups = backupsIn(services);
      if ((await backups.list()).includes(name))
        throw new TollgateError('backup_exists', 'A backup has that name already. Give another.');
      return { name, ...(await exchange.outlast(backups.take(name))) };
    },
  }),

  route({
    method: 'get',
    path: '/v1/backups/:name',
    access: ['operate'],
    summary: 'Check a backup, and say what a restore would bring',
    responses: { 200: Backup },
    handler: async ({ params: { name }, exchange }, services) => ({
      name,
      ...(await exchange.outlast(backupsIn(services).describe(name).catch(blameBackup))),
    }),
  }),

  route({
    method: 'post',
    path: '/v1/backups/:name/restore',
    access: ['operate'],
    summary: "Replace every tenant's sessions with a backup's, and put the store on hold",
    // So that an option which it does not have, such as `dryRun`, is refused.
    query: z.strictObject({}),
    body: z.strictObject({}),
    responses: { 200: Backup },
    async handler({ params: { name }, exchange }, services) {
      const restored = await exchange.outlast(backupsIn(services).restore(name).catch(blameBackup));
      // They are ahead of the journal now, and would show nothing more.
      services.streams.endAll();
      return { name, ...restored };
    },
  }),
];
