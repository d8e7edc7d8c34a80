import { SessionId } from '@tollgate/types';
import { Name, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import { openingOf } from '../call/direct.ts';
import { AuthorityOption } from '../call/fields.ts';
import type { Authority } from '../call/fields.ts';
import { finishOutside, giveUpOutside } from '../call/outside.ts';
import type { CallReply } from './call-reply.ts';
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

/** For a tool that someone else runs. The gate and the record are those of any call. */
export interface Outside {
  /** With the status `started`, the intent is stored: run the tool. With any other, do not. */
  start(
    request: Omit<CallRequest, 'deliver' | 'onProgress'> & { readonly reference?: string },
  ): Promise<Omit<CallReply, 'status'> & { readonly status: CallReply['status'] | 'started' }>;
  /** False if no such call waits for its report. */
  finish(report: Report): Promise<boolean>;
  /** Says that no more reports will come, which puts each action that has none in doubt. */
  giveUp(sessionId: string): Promise<void>;
}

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

export function outsideOf(runner: Runner, newId: () => string): Outside {
  return {
    async start({ reference = newId(), ...request }) {
      const checked = parseOption(Name, reference, 'request_invalid', ['reference']);
      const { reply, fate } = await runner.call(request, checked);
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
  };
}
