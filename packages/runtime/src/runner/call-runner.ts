import { setMaxListeners } from 'node:events';
import type { Capability } from '@tollgate/ports';
import { narrow } from '@tollgate/toolset/internal';
import type { CallId, CallReply, SessionId, WaitingRequest } from '@tollgate/types';
import { codeOf, parseOption } from '@tollgate/types/internal';
import { MAIN_AGENT } from '../agent/agent.ts';
import type { Agent } from '../agent/agent.ts';
import { tracerOf } from '../agent/tracer.ts';
import { callConflict, openCall } from '../call/direct.ts';
import type { Opening } from '../call/direct.ts';
import { AuthorityOption } from '../call/fields.ts';
import type { Authority } from '../call/fields.ts';
import { startedOutside } from '../call/outside.ts';
import { isRepeatable } from '../call/scope.ts';
import type { CallScope } from '../call/scope.ts';
import { sessionNotFound } from '../journal/session-store.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import { isBrought, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { dueCalls } from '../state/due.ts';
import type { SessionState } from '../state/state.ts';
import { giveReply, newRequests } from './call-reply.ts';
import type { Replied } from './call-reply.ts';
import type { CheckedCall } from './call-request.ts';
import { checkEquippedFor } from './equipment.ts';
import type { Setup } from './invocation.ts';
import { withMeans } from './means.ts';
import { addedAttributes, checkOrigin, newOrigin } from './origin.ts';
import { Series } from './series.ts';
import { SharedClaim } from './shared-claim.ts';
import type { SharedSession } from './shared-claim.ts';

/** A request on its way to the session that its call belongs in. */
interface Asking extends CheckedCall {
  /** The reply that it has had, if it has waited for a person since. */
  readonly held?: CallReply;
  readonly tried: Set<SessionId>;
}

/** Takes direct calls from the request to the reply. */
export class CallRunner {
  readonly #setup: Setup;
  readonly #agent: Agent;
  readonly #capability: Capability;
  readonly #closing: AbortSignal;
  readonly #claims = new Map<SessionId, SharedClaim>();
  readonly #series: Series;

  constructor(setup: Setup, closing: AbortSignal) {
    this.#setup = setup;
    this.#agent = present(setup.agents.get(MAIN_AGENT), 'main agent');
    this.#capability = narrow(this.#agent.capability, { delegable: false });
    this.#closing = closing;
    this.#series = new Series(setup.store);
  }

  async call(checked: CheckedCall, held?: CallReply): Promise<Replied> {
    const { authority, attributes = {} } = checked;
    // A session's attributes cannot change, so calls with others need their own.
    const whose = [authority?.tenant ?? this.#setup.origin.tenant, authority?.caller, attributes];
    const series = checked.series && (await this.#series.nameOf(checked.series, whose));
    const request = { ...checked, series, held, tried: new Set<SessionId>() };
    let next: SessionId | Replied =
      held?.sessionId ??
      request.sessionId ??
      (series ? await this.#series.likely(series) : undefined) ??
      // A key that names no session leads straight back to the one that it began.
      ((request.opening.key?.slice(0, 20) ?? this.#setup.store.newId()) as SessionId);
    while (typeof next === 'string') {
      request.tried.add(next);
      next = await this.#inSession(next, request, true, (session, scope) =>
        this.#reply(session, scope, request),
      );
    }
    return next;
  }

  /** Goes on with the calls that are due, and gives the requests that they have opened. */
  advance(sessionId: SessionId, given: Authority = {}): Promise<WaitingRequest[]> {
    const authority = parseOption(AuthorityOption, given, 'request_invalid', ['authority']);
    return this.#inSession(sessionId, { authority }, false, async (session, scope) => {
      const { state } = session.writer;
      setMaxListeners(0, scope.signal);
      const tried = dueCalls(state).map(async (call) => {
        if (isBrought(call)) return session.calls.goOnWithoutTool(call);
        checkEquippedFor(this.#setup, state, call);
        await session.calls.advance(scope, call, true, () => undefined);
      });
      // One that lacks its tool keeps none of the others from going on.
      await Promise.allSettled(tried);
      await Promise.all(tried);
      return newRequests(session);
    });
  }

  /** Records something about a session's direct calls, and gives the requests that this has opened. */
  record<Value>(
    sessionId: SessionId,
    authority: CheckedCall['authority'],
    work: (writer: SessionWriter) => Promise<Value>,
  ): Promise<{ readonly value: Value; readonly asked: readonly WaitingRequest[] }> {
    return this.#inSession(sessionId, { authority }, true, async (session) => ({
      value: await work(session.writer),
      asked: newRequests(session),
    }));
  }

  /** Opens or joins a call, and takes it as far as it can go. Or gives the session that it belongs in. */
  async #reply(
    session: SharedSession,
    scope: CallScope,
    request: Asking,
  ): Promise<SessionId | Replied> {
    const { writer, calls, askedAt } = session;
    const { state, store } = writer;
    const { opening, reference, brought, held } = request;
    const entry = scope.dispatcher.catalog.find(opening.tool);
    const begun = await calls.inOrder(async () => {
      const attributes = addedAttributes(state.attributes, request.attributes);
      const joined =
        (held && state.calls.get(held.callId)) ??
        (reference === undefined ? undefined : startedOutside(state, { reference })) ??
        calls.toJoin(opening, askedAt, entry !== undefined && isRepeatable(entry));
      if (held && !joined) throw sessionNotFound(state.sessionId);
      if (joined && !brought) checkEquippedFor(this.#setup, state, joined);
      const placed = joined ? opening : await this.#place(state, request);
      if (typeof placed === 'string') return placed;

      await calls.recoverAll(scope);
      const origin = newOrigin(state, 'calls', this.#setup.origin, request.authority);
      const call: Call =
        joined ?? (await openCall(scope, store.newId() as CallId, { ...placed, origin }));
      tracerOf(writer)?.assign(call, scope.signal);
      if (attributes) writer.record({ type: 'attributes_set', attributes });
      const reply = (): Promise<Replied> =>
        giveReply(session, scope, call, held?.joined ?? call === joined, request);
      return { replied: calls.advance(scope, call, call === joined, reply) };
    });
    return typeof begun === 'string' ? begun : begun.replied;
  }

  /** How a new call is opened in this session, or else the session that its key or its series leads to. */
  async #place(
    state: SessionState,
    { opening, series, tried }: Asking,
  ): Promise<Opening | SessionId> {
    const { sessionId } = state;
    const { key, identity } = opening;
    const current = series ? await this.#series.current(series) : sessionId;
    // Under the claim, so that the session cannot be deleted between this and the call's record.
    const home = key ? await this.#setup.store.journal.bindKey(key, current) : current;
    if (!home) throw callConflict('belongs to a session that has been deleted');
    if (home !== sessionId) return home;
    if (!series || home !== current) return opening;

    const { earlier, follows } = await this.#series.before(series, state);
    const isOpen = (one: SessionState): boolean =>
      !tried.has(one.sessionId) &&
      (one.callsByIdentity.get(identity)?.some(({ repliedAt }) => !repliedAt) ?? false);
    const tainted = earlier.some((one) => one.tainted) || undefined;
    return (!key && earlier.find(isOpen)?.sessionId) || { ...opening, follows, tainted };
  }

  /** Borrows a request's rights, and shares the session's claim, for as long as `work` takes. */
  #inSession<Value>(
    sessionId: SessionId,
    { authority, abortSignal, brought, reference, onlyAsks, onProgress }: Partial<CheckedCall>,
    waits: boolean,
    work: (session: SharedSession, scope: CallScope) => Promise<Value>,
  ): Promise<Value> {
    const [own, capability] = [this.#agent, this.#capability];
    const agent = brought ? { ...own, dispatcher: own.dispatcher.with(brought) } : own;
    const signals = [this.#closing, abortSignal];
    const errand = { agent, capability, sessionId, rootSessionId: sessionId, authority, signals };
    return withMeans(this.#setup, errand, (scopeFor, signal) => {
      const workIn = (session: SharedSession): Promise<Value> => {
        checkOrigin(session.writer.state, this.#setup.origin, authority?.tenant);
        const scope = scopeFor(session.writer);
        const services = { ...scope.services, onProgress };
        return work(session, { ...scope, reference, onlyAsks, services });
      };
      const share = (): Promise<Value> => {
        const claim = this.#claimOf(sessionId, waits);
        return claim.use(signal, workIn).catch((error: unknown) => {
          // An engine's claim gives up at once, which a request that shared it must not.
          if (waits && !claim.waits && codeOf(error) === 'session_busy') return share();
          throw error;
        });
      };
      return share();
    });
  }

  #claimOf(sessionId: SessionId, waits: boolean): SharedClaim {
    const after = this.#claims.get(sessionId);
    if (after && !after.isIdle) return after;
    const { maxParallelCalls: maxParallel } = this.#agent.limits;
    const { store, draining } = this.#setup;
    const claim = new SharedClaim(store, sessionId, { maxParallel, waits, after, draining });
    const forget = (): unknown =>
      this.#claims.get(sessionId) === claim && this.#claims.delete(sessionId);
    claim.closed.then(forget, forget);
    this.#claims.set(sessionId, claim);
    return claim;
  }
}
