import type { Runtime } from '@tollgate/runtime';
import type { Attributes, RuntimeEvent, WaitingRequest } from '@tollgate/types';
import { correctionTitle, ifMissing } from '@tollgate/types/internal';
import type { Caller } from './caller.ts';
import { executionOf } from './execution.ts';
import type { Execution } from './execution.ts';
import { requestFor } from './previews.ts';
import { isOwner, ownSession } from './reach.ts';

const MAX_TITLE_CHARACTERS = 200;

interface Overview {
  readonly sessionId: string;
  readonly rootId: string;
  readonly kind?: string;
  /** Whether the role `run` lets the caller add to it. */
  readonly isOwn: boolean;
  readonly title: string;
  readonly attributes: Attributes;
  readonly execution?: Execution;
  readonly waiting: WaitingRequest[];
}

function titleOf(events: readonly RuntimeEvent[]): string {
  if (events[0]?.type === 'total_corrected') return correctionTitle(events[0]);
  const message = events.find((event) => event.type === 'user_message');
  const beginning = events.find(({ type }) => type === 'turn_started' || type === 'call_opened');
  const title = message?.text ?? (beginning?.type === 'call_opened' ? beginning.tool : '');
  return title.slice(0, MAX_TITLE_CHARACTERS).toWellFormed();
}

/** Where one of a caller's sessions stands, as they may see it. */
export async function overviewOf(runtime: Runtime, caller: Caller, id: string): Promise<Overview> {
  const session = await ownSession(runtime, caller, id);
  const { sessionId, rootId, recorded } = session;
  const title = titleOf(await runtime.events(sessionId));
  const kind = recorded?.kind;
  const latest = await runtime.status(sessionId).catch(ifMissing);
  const waiting = await runtime.waiting(sessionId);
  return {
    sessionId,
    rootId,
    kind,
    isOwn: kind !== 'correction' && (caller.isAlone || (await isOwner(runtime, caller, session))),
    title,
    attributes: recorded?.attributes ?? {},
    execution: latest && executionOf(caller, latest),
    waiting: waiting.map((request) => requestFor(caller, request)),
  };
}
