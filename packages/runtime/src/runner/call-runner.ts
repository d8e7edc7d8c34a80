import { setMaxListeners } from 'node:events';
import type { Capability } from '@tollgate/ports';
import { onAbort } from '@tollgate/ports/internal';
import { digestOf, narrow } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { CallId, ExecutionId, SessionId, WaitingRequest } from '@tollgate/types';
import { codeOf, parseOption } from '@tollgate/types/internal';
import type { z } from 'zod';
import { MAIN_AGENT } from '../agent/agent.ts';
import type { Agent } from '../agent/agent.ts';
import { ExecutionRights } from '../agent/execution-rights.ts';
import { scopeOf } from '../agent/facilities.ts';
import { RequestMedia } from '../agent/media/request-media.ts';
import { callConflict, openCall, openingOf } from '../call/direct.ts';
import type { Opening } from '../call/direct.ts';
import { AuthorityOption } from '../call/fields.ts';
import type { Authority } from '../call/fields.ts';
import { isRepeatable } from '../call/scope.ts';
import type { CallScope } from '../call/scope.ts';
import { acts, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { dueCalls } from '../state/due.ts';
import { CallRequestShape, replyOf } from './call-request.ts';
import type { CallReply, CallRequest } from './call-request.ts';
import { checkEquippedFor } from './equipment.ts';
import type { Setup } from './invocation.ts';
import { addedAttributes, checkNoSecret, checkOrigin, newOrigin } from './origin.ts';
import { abortedFirst, SharedClaim } from './shared-claim.ts';
import type { SharedSession } from './shared-claim.ts';

type Checked = z.output<typeof CallRequestShape>;

/** A reply, and the requests that were opened on the way to it. */
interface Replied {
  readonly reply: CallReply;
  readonly asked: readonly WaitingRequest[];
}

function newRequests({ writer, told }: SharedSession, ...ended: Call[]): WaitingRequest[] {
  const asking = [...new Set([...writer.state.direct, ...ended])].filter(
    ({ request }) => !told.has(request),
  );
  for (const { request } of asking) told.add(request);
  return asking.flatMap((call) => replyOf(call, false).waiting);
}

function giveReply(
  session: SharedSession,
  { signal }: CallScope,
  call: Call,
  isJoined: boolean,
  abortSignal: AbortSignal | undefined,
): Replied {
  const reply = replyOf(call, isJoined);
  if (signal.aborted && reply.status === 'waiting' && reply.waiting.length === 0) {
    const message = 'The request was aborted, and the call that it joined is still open.';
    throw new TollgateError('aborted', `${message} Make the same call again.`);
  }
  // Whoever gave up on an action may never look at its result, so that is kept for them.
  const isFinal = reply.status !== 'waiting' && !(abortSignal?.aborted && acts(call));
  if (isFinal && !call.repliedAt) session.writer.record({ type: 'call_replied', callId: call.id });
  return { reply, asked: newRequests(session, call) };
}

/** Takes direct calls from the request to the reply. */
export class CallRunner {
  readonly #setup: Setup;
  readonly #agent: Agent;
  readonly #capability: Capability;
  readonly #closing: AbortSignal;
  readonly #claims = new Map<SessionId, SharedClaim>();

  constructor(setup: Setup, closing: AbortSignal) {
    this.#setup = setup;
    this.#agent = present(setup.agents.get(MAIN_AGENT), 'main agent');
    this.#capability = narrow(this.#agent.capability, { delegable: false });
    this.#closing = closing;
  }

  async call(given: CallRequest): Promise<Replied> {
    const { store, origin } = this.#setup;
    const request = parseOption(CallRequestShape, given, 'request_invalid', []);
    checkNoSecret(request.attributes, store.redactor);
    const { caller, roles, tenant = origin.tenant } = request.authority ?? {};
    const key = request.idempotencyKey && digestOf([tenant, caller, request.idempotencyKey]);
    const opening = { ...openingOf(request.tool, request.args, caller), key, roles };
    // A key that names no session leads straight back to the one that it began.
    let next: SessionId | Replied =
      request.sessionId ?? ((key?.slice(0, 20) ?? store.newId()) as SessionId);
    while (typeof next === 'string') {
      next = await this.#inSession(next, request, true, (session, scope) =>
        this.#reply(session, scope, request, opening),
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
        checkEquippedFor(this.#setup, state, call);
        await session.calls.advance(scope, call, true, () => undefined);
      });
      // One that lacks its tool keeps none of the others from going on.
      await Promise.allSettled(tried);
      await Promise.all(tried);
      return newRequests(session);
    });
  }

  /** Opens or joins a call, and takes it as far as it can go. Or gives the session that has its key. */
  async #reply(
    session: SharedSession,
    scope: CallScope,
    request: Checked,
    opening: Opening,
  ): Promise<SessionId | Replied> {
    const { writer, calls, askedAt } = session;
    const { state, store } = writer;
    const { key, tool } = opening;
    const entry = scope.dispatcher.catalog.find(tool);
    const begun = await calls.inOrder(async () => {
      const attributes = addedAttributes(state.attributes, request.attributes);
      const joined = calls.toJoin(opening, askedAt, entry !== undefined && isRepeatable(entry));
      if (joined) checkEquippedFor(this.#setup, state, joined);
      // Under the claim, so that the session cannot be deleted between this and the call's record.
      const home =
        key && !joined ? await store.journal.bindKey(key, state.sessionId) : state.sessionId;
      if (!home) throw callConflict('belongs to a session that has been deleted');
      if (home !== state.sessionId) return home;

      await calls.recoverAll(scope);
      const origin = newOrigin(state, 'calls', this.#setup.origin, request.authority);
      const call =
        joined ?? (await openCall(scope, store.newId() as CallId, { ...opening, origin }));
      if (attributes) writer.record({ type: 'attributes_set', attributes });
      const reply = (): Replied =>
        giveReply(session, scope, call, call === joined, request.abortSignal);
      return { replied: calls.advance(scope, call, call === joined, reply) };
    });
    return typeof begun === 'string' ? begun : begun.replied;
  }

  /** Borrows a request's rights, and shares the session's claim, for as long as `work` takes. */
  async #inSession<Value>(
    sessionId: SessionId,
    { authority, abortSignal }: Partial<Checked>,
    waits: boolean,
    work: (session: SharedSession, scope: CallScope) => Promise<Value>,
  ): Promise<Value> {
    const { store, sessionFactory, origin } = this.#setup;
    const [agent, capability] = [this.#agent, this.#capability];
    const executionId = store.newId() as ExecutionId;
    const rights = new ExecutionRights(sessionFactory, store.now, executionId, 'call');
    const media = new RequestMedia(store.blobs, sessionId, []);
    const stopListening = onAbort([this.#closing, abortSignal], rights.stop);
    try {
      if (rights.signal.aborted) throw abortedFirst();
      const place = { agent: agent.name };
      const lease = await rights.establish(place, authority?.credential);
      const terms = { lease, instructions: agent.instructions, rootSessionId: sessionId };
      const sessions = await sessionFactory.create(rights.operation(), place, terms);
      const workIn = (session: SharedSession): Promise<Value> => {
        const { writer } = session;
        checkOrigin(writer.state, origin, authority?.tenant);
        const maker = { writer, agent, capability, sessions, rights, media };
        return work(session, scopeOf(this.#setup, maker));
      };
      const share = (): Promise<Value> => {
        const claim = this.#claimOf(sessionId, waits);
        return claim.use(rights.signal, workIn).catch((error: unknown) => {
          // An engine's claim gives up at once, which a request that shared it must not.
          if (waits && !claim.waits && codeOf(error) === 'session_busy') return share();
          throw error;
        });
      };
      return await rights.during(share);
    } finally {
      stopListening();
      await media.dispose();
      await rights.release();
    }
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
