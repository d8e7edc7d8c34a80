import { OperationContext } from '@tollgate/ports';
import type { TraceSession, TraceSpan } from '@tollgate/ports';
import type { ExecutionId, OperationId, RuntimeEvent, TurnId } from '@tollgate/types';
import { z } from 'zod';
import type { ClaimedSession, Listener } from '../journal/listener.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import { present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { MAIN_AGENT } from './agent.ts';
import { isMilestone, spansAt } from './call-spans.ts';
import type { ExecutionRights } from './execution-rights.ts';
import type { Run } from './run.ts';

const TRACE_TIMEOUT_MS = 10_000;
const NEVER_ABORTED = new AbortController().signal;

/** A note that says where in a trace a turn began, or a call asked, for whichever process goes on. */
const PLACE_TOPIC = 'trace_context';
const Place = z.object({ of: z.string(), traceparent: z.string() });

/** An execution's own trace, such as a gateway's, and the rights that it needs. */
interface Lent {
  readonly trace: TraceSession;
  readonly rights: ExecutionRights;
}

/** A claimed session has one only if something is traced. */
export const tracerOf = ({ listener }: SessionWriter): Tracer | undefined =>
  listener instanceof Tracer ? listener : undefined;

/** Where a turn began, or a call last asked. */
function placeOf(id: string, events: readonly RuntimeEvent[]): string | undefined {
  const places = events.flatMap((event) =>
    event.type === 'note' && event.topic === PLACE_TOPIC ? Place.safeParse(event.data).data : [],
  );
  return places.findLast((place) => place?.of === id)?.traceparent;
}

function tracedRun({ turn, startedAt, parent, writer }: Run): NonNullable<TraceSpan['run']> {
  const { runId: id, sessionId, agent } = present(turn.run, 'run');
  const above = parent && (tracerOf(parent.run.writer)?.run ?? tracedRun(parent.run));
  const origin = tracerOf(writer)?.originOf(turn.turnId);
  return { id, sessionId, agent, startedAt, parent: above, origin };
}

/** Turns what a claimed session records into spans. Nothing that goes wrong here reaches a run. */
export class Tracer implements Listener {
  run: TraceSpan['run'];
  readonly #writer: ClaimedSession;
  readonly #own: TraceSession | undefined;
  /** The events of this claim. */
  readonly #heard: RuntimeEvent[];
  /** Direct calls that share a claim each have their own rights, known by their signal. */
  readonly #lent = new WeakMap<AbortSignal | Call, Lent>();
  #latest: Lent | undefined;
  /** That of the run's last model call. */
  #provider: string | undefined;

  /** `own` is the runtime's trace, which needs no rights, and so also hears of a cancel. */
  constructor(writer: ClaimedSession, own?: TraceSession) {
    this.#writer = writer;
    this.#own = own;
    this.#heard = [...writer.commits.durable];
  }

  lend(lent: Lent, run?: Run): void {
    if (run) this.run ??= tracedRun(run);
    if (lent.trace === this.#own) return;
    this.#lent.set(lent.rights.signal, (this.#latest = lent));
  }

  assign(call: Call, signal: AbortSignal): void {
    const lent = this.#lent.get(signal);
    if (lent) this.#lent.set(call, lent);
  }

  /** For a turn that an engine will run, so that its runs join the trace of whoever sent it. */
  submitted(): void {
    const { state, now } = this.#writer;
    const time = now();
    const moment = { startedAt: time, finishedAt: time };
    const span = this.#inSession({ kind: 'submit', name: MAIN_AGENT, ...moment, status: 'stored' });
    this.#begin(span, present(state.turn, 'turn').turnId);
    this.#send(span);
  }

  beginRun(run: Run): void {
    const { turn, startedAt, isUnattended } = run;
    this.run = { ...tracedRun(run), isUnattended };
    const moment = { startedAt, finishedAt: startedAt };
    const span = this.#inSession({
      kind: 'run',
      name: this.run.agent,
      ...moment,
      status: 'running',
    });
    this.#begin(span, this.run.origin === undefined ? turn.turnId : undefined);
  }

  endRun({ turn, startedAt }: Run, status: string): void {
    const { cost, missingPrices } = turn.spent;
    const known = cost > 0 && !missingPrices ? cost : undefined;
    this.report({
      kind: 'run',
      name: this.run?.agent ?? MAIN_AGENT,
      startedAt,
      status,
      cost: known,
    });
    this.run = undefined;
  }

  /** Reports work of the run that ends now. */
  report(span: Omit<TraceSpan, 'finishedAt'>): void {
    const provider = (this.#provider = span.provider ?? this.#provider);
    this.#send(this.#inSession({ ...span, provider, finishedAt: this.#writer.now() }));
  }

  originOf(turnId: TurnId): string | undefined {
    const isStart = (event: RuntimeEvent): boolean =>
      event.type === 'turn_started' && event.turnId === turnId;
    return placeOf(turnId, this.#after(isStart));
  }

  hear(event: RuntimeEvent): void {
    this.#heard.push(event);
    const call = isMilestone(event) ? this.#callOf(event) : undefined;
    if (!call) return;
    const since = this.#after(({ id }) => id === call.opened.id).slice(0, -1);
    const earlier = since.filter((one) => this.#callOf(one) === call);
    const { turnId } = call.opened;
    const isInRun = turnId !== undefined && turnId === this.#writer.state.turn?.turnId;
    const run = isInRun ? this.run : undefined;
    const origin = placeOf(call.id, since) ?? (turnId && !run ? this.originOf(turnId) : undefined);
    for (const found of spansAt(call, event, earlier)) {
      const span = { ...this.#inSession(found), run, origin };
      if (span.kind === 'ask') this.#begin(span, call.id);
      this.#send(span, this.#lent.get(call));
    }
  }

  /** The session's events after the last that matches. It looks no further back than that. */
  #after(matches: (event: RuntimeEvent) => boolean): RuntimeEvent[] {
    const index = this.#heard.findLastIndex(matches);
    if (index >= 0) return this.#heard.slice(index + 1);
    const { earlier } = this.#writer;
    return earlier.slice(earlier.findLastIndex(matches) + 1).concat(this.#heard);
  }

  #callOf(event: RuntimeEvent): Call | undefined {
    const { calls, requests } = this.#writer.state;
    if ('callId' in event) return calls.get(event.callId);
    return 'requestId' in event ? requests.get(event.requestId) : undefined;
  }

  #inSession(span: TraceSpan): TraceSpan {
    return { ...span, run: this.run, sessionId: this.#writer.state.sessionId };
  }

  /** Stores the span's place as that of a turn or a call, if one is named. */
  #begin(span: TraceSpan, of: string | undefined): void {
    let traceparent: string | undefined;
    try {
      traceparent = this.#own?.begin?.(span);
    } catch {
      return;
    }
    if (of === undefined || traceparent === undefined || this.#writer.commits.isReleased) return;
    this.#writer.record({ type: 'note', topic: PLACE_TOPIC, data: { of, traceparent } });
  }

  #send(span: TraceSpan, lent = this.#latest): void {
    const toOwn = async (): Promise<void> => this.#own?.append(this.#operation(), [span]);
    const toLent = async (): Promise<void> => lent?.trace.append(lent.rights.aftermath(), [span]);
    void Promise.allSettled([toOwn(), toLent()]);
  }

  #operation(): OperationContext {
    const { state, now } = this.#writer;
    return new OperationContext({
      operationId: `${state.sessionId}.trace.${state.length}` as OperationId,
      executionId: state.turn?.run?.executionId ?? (state.sessionId as string as ExecutionId),
      deadline: now() + TRACE_TIMEOUT_MS,
      signal: NEVER_ABORTED,
      now,
    });
  }
}
