// Calls that an application makes itself: how they are opened or joined, scheduled and replied to.
import { digestOf, parseArguments, Schedule } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { CallId, EventOf } from '@tollgate/types';
import { EventBody } from '@tollgate/types/internal';
import pLimit from 'p-limit';
import type { SessionWriter } from '../journal/session-writer.ts';
import { isInDoubt, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { dueCalls } from '../state/due.ts';
import type { SessionState } from '../state/state.ts';
import { JsonOption } from './fields.ts';
import { advanceCall } from './machine.ts';
import { windDown } from './records.ts';
import { lookAround, makeReady, recover } from './recovery.ts';
import { placeOf } from './scope.ts';
import type { CallScope, ReadyCall } from './scope.ts';
import { withoutSecrets } from './secret-arguments.ts';

const STOPPED = 'It was stopped before it could go ahead.';

/** A direct call as it is asked for. */
export type Opening = Omit<Extract<EventBody, { type: 'call_opened' }>, 'type' | 'callId'>;

export const callConflict = (why: string): TollgateError =>
  new TollgateError('call_conflict', `This idempotency key ${why}. Use a new one for a new call.`);

/** Arguments that are not fit to be recorded are not, and the gate rejects their call. */
export function openingOf(tool: string, args: unknown, caller?: string): Opening {
  const { data, error } = JsonOption.safeParse(args);
  const text = JSON.stringify(data);
  const parsed = error
    ? { problem: `The arguments ${error.issues[0]?.message ?? ''}.` }
    : parseArguments(text);
  const identity = digestOf([caller, tool, parsed]);
  if ('args' in parsed) return { tool, caller, identity, arguments: text };
  return { tool, caller, identity, arguments: '{}', malformed: parsed.problem };
}

/** Records a new call. One that another session began has that one's events, and so stands as it did. */
export async function openCall(scope: CallScope, callId: CallId, opening: Opening): Promise<Call> {
  const { writer } = scope;
  const { store, state } = writer;
  const { begunIn } = opening;
  const holder = begunIn && (await store.peek(begunIn)).calls.get(callId)?.holder;
  const earlier = begunIn ? (await store.load(begunIn)).session.events : [];
  const stored = await withoutSecrets(scope, opening.tool, opening);
  writer.record({ type: 'call_opened', callId, ...stored });
  for (const event of earlier) {
    if ('callId' in event && event.callId === callId && event.type.startsWith('call_'))
      writer.record(EventBody.parse({ ...event, holder }));
  }
  return present(state.calls.get(callId), 'call');
}

/** The direct calls of a claimed session that this process is working on. */
export class DirectCalls {
  readonly #running = new Map<Call, { readonly done: Promise<void>; readonly stop?: () => void }>();
  readonly #schedule: Schedule;
  /** So that calls which conflict run in the order in which they were made. */
  readonly inOrder = pLimit(1);

  constructor(maxParallel: number) {
    this.#schedule = new Schedule(maxParallel);
  }

  /**
   * The call that a request is for, if it is not for a new one. With no key, that is an identical
   * call whose final reply had not been given when the session had `askedAt` events.
   */
  toJoin(
    state: SessionState,
    { key, identity }: Opening,
    terms: { askedAt: number; isRepeatable: boolean },
  ): Call | undefined {
    if (key !== undefined) {
      const call = state.callsByKey.get(key);
      if (!call || (call.opened as EventOf<'call_opened'>).identity === identity) return call;
      throw callConflict('has been used for another tool, or other arguments');
    }
    return state.callsByIdentity
      .get(identity)
      ?.find((call) =>
        terms.isRepeatable
          ? call.repliedAt === undefined && !this.#running.has(call)
          : (call.repliedAt ?? Infinity) > terms.askedAt,
      );
  }

  /** Takes a call as far as it can go or, if that is under way, waits for it. A cancel calls `stop`. */
  advance(scope: CallScope, call: Call, stop?: () => void): Promise<void> {
    const running = this.#running.get(call) ?? {
      stop,
      done: this.#advance(scope, call).finally(() => this.#running.delete(call)),
    };
    this.#running.set(call, running);
    return running.done;
  }

  /** Accounts for the calls that a crash has cut short, before another goes ahead without knowing. */
  async recoverAll(scope: CallScope): Promise<Call[]> {
    const isHere = (call: Call): boolean => scope.dispatcher.catalog.find(call.tool) !== undefined;
    const idle = dueCalls(scope.writer.state).filter(
      (call) => !this.#running.has(call) && isHere(call),
    );
    for (const call of idle) await recover(scope, call);
    return idle;
  }

  /** Ends the calls that have been cancelled, or tells them to stop. */
  heedCancels(writer: SessionWriter): void {
    for (const call of dueCalls(writer.state).filter(({ isCancelled }) => isCancelled)) {
      const running = this.#running.get(call);
      if (running) running.stop?.();
      else windDown(writer, call, STOPPED);
    }
  }

  async #advance(scope: CallScope, call: Call): Promise<void> {
    const { writer, signal } = scope;
    const isOpen = (): boolean => call.phase !== 'done';
    await writer.untilQuiet(async () => {
      const { progress } = await this.inOrder(async () => {
        await lookAround(scope);
        await recover(scope, call);
        const ready = isOpen() && !isInDoubt(call) ? await makeReady(scope, call) : undefined;
        return { progress: ready && this.#inPlace(scope, ready) };
      });
      await progress;
      return !isOpen() || signal.aborted;
    });
    if (isOpen() && (call.isCancelled ?? (signal.aborted && !isInDoubt(call))))
      windDown(writer, call, STOPPED);
  }

  /** A call that waits for a person gives its place up, and so holds up no other. */
  #inPlace(scope: CallScope, ready: ReadyCall): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const run = (): Promise<boolean> =>
        advanceCall(scope, ready)
          .then(resolve, reject)
          .then(() => true);
      void this.#schedule.add({ ...placeOf(ready.prepared), run });
    });
  }
}
