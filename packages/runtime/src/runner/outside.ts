import { isGateRule } from '@tollgate/toolset/internal';
import { SessionId } from '@tollgate/types';
import type { CallReply, WaitingRequest } from '@tollgate/types';
import { isJsonObject, Name, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import { openingOf } from '../call/direct.ts';
import { AuthorityOption } from '../call/fields.ts';
import type { Authority } from '../call/fields.ts';
import { finishOutside, giveUpOutside } from '../call/outside.ts';
import { waitingIn } from '../inbox/waiting.ts';
import { recordNote } from '../journal/note.ts';
import type { SessionStore } from '../journal/session-store.ts';
import type { CallRequest } from './call-request.ts';
import type { Runner } from './runner.ts';

/** What came of a call that was run outside. It is named by its `reference`, or else as it was made. */
interface Report {
  readonly sessionId: string;
  readonly reference?: string;
  readonly tool?: string;
  readonly args?: unknown;
  readonly authority?: Authority;
  /** What the tool gave, or a `toolFailure`. */
  readonly result?: unknown;
}

/** For a tool that someone else runs, or asks a person about. The gate and the record are those of any call. */
export interface Outside {
  /** With the status `started`, the intent is stored: run the tool. With any other, do not. */
  start(
    request: Omit<CallRequest, 'deliver' | 'onProgress'> & { readonly reference?: string },
  ): Promise<Omit<CallReply, 'status'> & { readonly status: CallReply['status'] | 'started' }>;
  /** False if no such call waits for its report. */
  finish(report: Report): Promise<boolean>;
  /** Says that no more reports will come, which puts each action that has none in doubt. */
  giveUp(sessionId: string): Promise<void>;
  /**
   * Opens a call without starting it. If it needs an approval that a bare "run this?" can give, that
   * request is recorded as put to the prompt `reference`. Make the call itself afterwards.
   */
  ask(
    request: Omit<CallRequest, 'deliver' | 'onProgress' | 'waitMs'> & {
      readonly reference: string;
    },
  ): Promise<WaitingRequest | undefined>;
  /** The open requests that have been put to that prompt, in one session or in all. */
  asked(reference: string, sessionId?: string): Promise<WaitingRequest[]>;
}

const PROMPT_TOPIC = 'put_to_prompt';

const ReportShape = z
  .strictObject({
    sessionId: SessionId,
    reference: Name.optional(),
    tool: Name.optional(),
    args: z.unknown().default({}),
    authority: AuthorityOption.optional(),
    result: z.unknown().optional(),
  } satisfies Record<keyof Report, z.ZodType>)
  .refine(({ reference, tool }) => reference ?? tool, 'give its reference, or its tool and args');

async function wasPutTo(
  store: SessionStore,
  reference: string,
  { id, sessionId }: WaitingRequest,
): Promise<boolean> {
  const { events } = (await store.load(sessionId)).session;
  return events.some((event) => {
    const data = event.type === 'note' && event.topic === PROMPT_TOPIC && event.data;
    return isJsonObject(data) && data.requestId === id && data.reference === reference;
  });
}

export function outsideOf(
  runner: Runner,
  store: SessionStore,
  allRequests: () => Promise<WaitingRequest[]>,
): Outside {
  return {
    async start({ reference = store.newId(), ...request }) {
      const checked = parseOption(Name, reference, 'request_invalid', ['reference']);
      const { reply, fate } = await runner.call(request, { reference: checked });
      return fate === 'handed_over' ? { ...reply, status: 'started' } : reply;
    },
    async finish(given) {
      const report = parseOption(ReportShape, given, 'request_invalid', []);
      const { sessionId, reference, tool = '', args, authority, result } = report;
      const named =
        reference === undefined ? openingOf(tool, args, authority?.caller) : { reference };
      return runner.inSession(sessionId, authority, (writer) =>
        finishOutside(writer, named, result),
      );
    },
    async giveUp(given) {
      const sessionId = parseOption(SessionId, given, 'request_invalid', ['sessionId']);
      return runner.inSession(sessionId, undefined, async (writer) => giveUpOutside(writer));
    },
    async ask({ reference, ...request }) {
      parseOption(Name, reference, 'request_invalid', ['reference']);
      const [open] = (await runner.call(request, { onlyAsks: true })).reply.waiting;
      // Such a prompt does not say that the action may have happened already.
      if (open?.kind !== 'approval' || open.rules?.some(isGateRule)) return undefined;
      const note = { topic: PROMPT_TOPIC, data: { requestId: open.id, reference } };
      const authority = AuthorityOption.optional().parse(request.authority);
      await runner.inSession(open.sessionId, authority, (writer) => recordNote(writer, note));
      return open;
    },
    async asked(reference, given) {
      const sessionId = parseOption(SessionId.optional(), given, 'request_invalid', ['sessionId']);
      const open = sessionId ? waitingIn(store, await store.peek(sessionId)) : allRequests();
      const asked: WaitingRequest[] = [];
      for (const request of await open)
        if (await wasPutTo(store, reference, request)) asked.push(request);
      return asked;
    },
  };
}
