import type { SessionListing } from '@tollgate/ports';
import { SessionId } from '@tollgate/types';
import { parseOption } from '@tollgate/types/internal';
import type { RuntimeEvent } from '@tollgate/types';
import { z } from 'zod';
import { advance } from './engine/advance.ts';
import { dueSessions } from './engine/due.ts';
import { sendAnswer } from './inbox/answers.ts';
import { steer } from './inbox/steering.ts';
import { waitingEverywhere, waitingIn } from './inbox/waiting.ts';
import { deleteSession } from './journal/delete-session.ts';
import { follow } from './journal/follow.ts';
import { addNote } from './journal/note.ts';
import { sessionNotFound } from './journal/session-store.ts';
import { namedMedia } from './media/saved.ts';
import { exportOf, KeptHead } from './proof/export.ts';
import { receiptsOf } from './proof/receipts.ts';
import { replayPolicy } from './proof/replay.ts';
import { verifyStored } from './proof/verify.ts';
import { cancel } from './runner/cancel.ts';
import type { RunRequest } from './runner/request.ts';
import { Runner } from './runner/runner.ts';
import { streamOf } from './runner/stream.ts';
import { statusOfTurn } from './runner/submit.ts';
import type { Runtime, SessionSummary } from './runtime.ts';
import type { RuntimeOptions } from './setup/options.ts';
import { setUp } from './setup/setup.ts';

const Page = z.strictObject({
  status: z.enum(['waiting', 'due']).optional(),
  after: SessionId.optional(),
  limit: z.int().min(1).max(10_000).default(100),
});

const Following = z.strictObject({
  after: z.int().nonnegative().default(0),
  signal: z.instanceof(AbortSignal).optional(),
});

const idOf = (sessionId: string): SessionId =>
  parseOption(SessionId, sessionId, 'request_invalid', ['sessionId']);

function summaryOf({ sessionId, status, held, updatedAt }: SessionListing): SessionSummary {
  const atRest = status === 'active' ? 'interrupted' : status;
  return { sessionId, status: held ? 'running' : atRest, updatedAt };
}

/** Makes a runtime. A fault in the options, the tools or the policy throws here, with its place. */
export function createRuntime(options: RuntimeOptions): Runtime {
  const setup = setUp(options);
  const runner = new Runner(setup);
  const { store } = setup;
  const { journal } = store;

  async function events(sessionId: string): Promise<readonly RuntimeEvent[]> {
    const loaded = await store.load(idOf(sessionId));
    if (loaded.events.length === 0) throw sessionNotFound(sessionId);
    return loaded.events;
  }

  return {
    hasJournal: options.journal !== undefined,
    sharesWorkspace: typeof options.workspace === 'object',
    run: ((request: RunRequest) => runner.run(request)) as Runtime['run'],
    stream: ((request: RunRequest) =>
      streamOf((listener) => runner.run(request, { listener }))) as Runtime['stream'],
    resume: ((sessionId: string, given?: RunRequest) =>
      runner.run({ ...given, sessionId, continuation: {} })) as Runtime['resume'],

    submit: (request) => runner.submit(request),
    advance: async (sessionId, { authority } = {}) =>
      advance(runner, store, idOf(sessionId), authority),
    due: () => dueSessions(setup),
    status: async (sessionId, invocationId) => statusOfTurn(setup, idOf(sessionId), invocationId),
    follow(sessionId, given = {}) {
      const { after, signal } = parseOption(Following, given, 'request_invalid', []);
      return follow(store, idOf(sessionId), after, [runner.closing, ...(signal ? [signal] : [])]);
    },
    drain: () => runner.drain(),

    async waiting(sessionId) {
      return sessionId === undefined
        ? waitingEverywhere(store)
        : waitingIn(store, await store.peek(idOf(sessionId)));
    },
    approve: (id, given) => sendAnswer(setup, 'approve', id, given),
    deny: (id, given) => sendAnswer(setup, 'deny', id, given),
    answer: (id, given) => sendAnswer(setup, 'reply', id, given),
    settle: (id, given) => sendAnswer(setup, 'settle', id, given),
    steer: async (sessionId, given) => steer(setup, idOf(sessionId), given),
    cancel: async (sessionId, given) =>
      cancel(setup, idOf(sessionId), given, runner.invocationIn(idOf(sessionId))),

    async sessions(page = {}) {
      const { status, ...range } = parseOption(Page, page, 'request_invalid', []);
      const filter = status === 'due' ? { due: true as const } : { status };
      return (await journal.list({ ...filter, ...range })).map(summaryOf);
    },
    events,
    media: async (sessionId, mediaId) =>
      namedMedia(journal.blobs, await events(sessionId), mediaId),
    note: async (sessionId, write) => addNote(setup, idOf(sessionId), write),
    receipts: async (sessionId) => receiptsOf(idOf(sessionId), await events(sessionId)),
    async verify(sessionId, given = {}) {
      const { head } = parseOption(KeptHead, given, 'options_invalid', []);
      const id = idOf(sessionId);
      return verifyStored(id, await journal.read(id), await store.verifier(), head);
    },
    async export(sessionId) {
      const id = idOf(sessionId);
      const stored = await journal.read(id);
      if (stored.records.length === 0) throw sessionNotFound(id);
      return exportOf(id, stored);
    },
    publicKeys: () => journal.signer.publicKeys(),
    replayPolicy: async (sessionId) => replayPolicy(setup.policy, await events(sessionId)),
    deleteSession: async (sessionId) => deleteSession(store, idOf(sessionId)),
    close: () => runner.close(),
  };
}
