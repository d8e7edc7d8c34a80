import { TollgateError } from '@tollgate/types';
import { z } from 'zod';
import { READERS } from '../access/caller.ts';
import { termsOf } from '../access/owner.ts';
import { ownSession, ownSessions } from '../access/tenancy.ts';
import { executionOf } from '../executions/execution.ts';
import { frameOf } from '../executions/follow.ts';
import type { Routes } from './routes.ts';
import { ById, EVENT_STREAM, Execution, pageOf, Paging, Resuming } from './shapes.ts';

const MAX_TITLE_CHARACTERS = 200;

/** It has no status: a listing cannot tell a queued session from one that has failed. */
const Listed = z.object({ sessionId: z.string(), updatedAt: z.number() });

const Session = z.object({
  sessionId: z.string(),
  rootId: z.string().describe("For a subagent's session, the one at its top."),
  isOwn: z
    .boolean()
    .describe('Whether the role run lets this caller add to it, steer it or cancel it.'),
  title: z.string().describe('The start of its first message.'),
  execution: Execution.describe('Its latest.'),
});

const FILE = { description: 'Its bytes.', content: { '*/*': { schema: z.unknown() } } };

/** Reading sessions. */
export const sessionRoutes: Routes = (app, { runtime, streams }) => {
  app.get('/v1/sessions', {
    config: { access: READERS },
    schema: {
      summary: 'Sessions, in order of id',
      querystring: Paging.extend({ status: z.enum(['waiting', 'due']).optional() }),
      response: { 200: pageOf(Listed) },
    },
    handler: ({ caller, query }) => ownSessions(runtime, caller, query),
  });

  app.get('/v1/sessions/:id', {
    config: { access: READERS },
    schema: { summary: 'Where a session stands', params: ById, response: { 200: Session } },
    async handler({ caller, params }) {
      const { sessionId, rootId } = await ownSession(runtime, caller, params.id);
      const execution = executionOf(caller, await runtime.status(sessionId));
      const opening = (await runtime.events(sessionId)).find(
        (event) => event.type === 'user_message',
      );
      const title = opening?.text.slice(0, MAX_TITLE_CHARACTERS).toWellFormed() ?? '';
      const isOwn = caller.isAlone || (await termsOf(runtime, rootId))?.caller === caller.id;
      return { sessionId, rootId, isOwn, title, execution };
    },
  });

  app.get('/v1/sessions/:id/events', {
    config: { access: READERS },
    schema: {
      summary: "Stream a session's events, with no end",
      params: ById,
      headers: Resuming,
      response: { 200: EVENT_STREAM },
    },
    async handler(request, reply) {
      const { sessionId } = await ownSession(runtime, request.caller, request.params.id);
      await runtime.status(sessionId);
      const after = Number(request.headers['last-event-id'] ?? 0);
      return streams.send(request, reply, {
        async *frames(signal) {
          for await (const item of runtime.follow(sessionId, { after, signal }))
            yield frameOf(request.caller, item);
        },
      });
    },
  });

  app.get('/v1/sessions/:id/media/:mediaId', {
    config: { access: READERS },
    schema: {
      summary: "An attachment, or a tool's image until its execution ends",
      params: ById.extend({ mediaId: z.string() }),
      response: { 200: FILE },
    },
    async handler({ caller, params }, reply) {
      const { sessionId } = await ownSession(runtime, caller, params.id);
      const media = await runtime.media(sessionId, params.mediaId);
      if (!media) {
        const message =
          "There is no such file. A tool's images are kept only until their execution ends.";
        throw new TollgateError('media_not_found', message);
      }
      return reply
        .type(media.mimeType)
        .header('content-disposition', 'attachment')
        .send(media.bytes);
    },
  });
};
