import type { Capability } from '@tollgate/ports';
import { digestOf, narrow } from '@tollgate/toolset/internal';
import type { CallId, ExecutionId, SessionId } from '@tollgate/types';
import { parseOption } from '@tollgate/types/internal';
import type { z } from 'zod';
import { MAIN_AGENT } from '../agent/agent.ts';
import type { Agent } from '../agent/agent.ts';
import { scopeOf } from '../agent/facilities.ts';
import { LeaseKeeper } from '../agent/lease-keeper.ts';
import { RequestMedia } from '../agent/media/request-media.ts';
import { Operations } from '../agent/operations.ts';
import { callConflict, DirectCalls, openCall, openingOf } from '../call/direct.ts';
import { AuthorityOption } from '../call/fields.ts';
import type { Authority } from '../call/fields.ts';
import type { CallScope } from '../call/scope.ts';
import type { WaitingRequest } from '../inbox/waiting.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import { acts, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { dueCalls } from '../state/due.ts';
import { CallRequestShape, replyOf } from './call-request.ts';
import type { CallReply, CallRequest } from './call-request.ts';
import { checkEquippedFor } from './equipment.ts';
import { addedAttributes, checkOrigin } from './origin.ts';
import type { Setup } from './setup.ts';
import { abortedFirst, SharedClaim } from './shared-claim.ts';
import type { SharedSession } from './shared-claim.ts';

/** A claimed session, and all that one request's calls need in it. */
interface Visit extends SharedSession {
  /** Borrows the request's rights, and gives the scope in which its calls run. */
  readonly equip: () => Promise<CallScope>;
  readonly advance: (scope: CallScope, call: Call) => Promise<void>;
}

/** A call that a request has opened or joined, and is at work on. */
interface Begun {
  readonly call: Call;
  readonly isJoined: boolean;
  /** The calls that were recovered first, and the request that this one already had. */
  readonly recovered: readonly Call[];
  readonly shown: Call['request'];
  readonly done: Promise<void>;
}

const requestsOf = (calls: readonly Call[]): WaitingRequest[] =>
  calls.flatMap((call) => replyOf(call, false).waiting);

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

  /** Gives the reply, and the requests that this has opened. */
  async call(given: CallRequest): Promise<{ reply: CallReply; asked: WaitingRequest[] }> {
    const { store, origin } = this.#setup;
    const request = parseOption(CallRequestShape, given, 'request_invalid', []);
    const { tool, args, idempotencyKey, attributes, authority } = request;
    const { caller, roles, tenant = origin.tenant } = authority ?? {};
    const key = idempotencyKey && digestOf([tenant, caller, idempotencyKey]);
    const opening = { ...openingOf(tool, args, caller), key, roles };
    const entry = this.#agent.dispatcher.catalog.find(tool);
    const isRepeatable = entry !== undefined && (entry.repeatable || entry.effect === 'read');

    /** Opens or joins the call, and starts work on it. Or gives the other session that has its key. */
    const begin = async ({
      writer,
      calls,
      askedAt,
      equip,
      advance,
    }: Visit): Promise<SessionId | Begun> => {
      const { state } = writer;
      checkOrigin(state, origin, authority?.tenant);
      const added = addedAttributes(state.attributes, attributes);
      const joined = calls.toJoin(state, opening, { askedAt, isRepeatable });
      if (joined) checkEquippedFor(this.#setup, state, joined);
      const scope = await equip();
      // Under the claim, so that the session cannot be deleted between this and the call's record.
      const home =
        key && !joined ? await store.journal.bindKey(key, state.sessionId) : state.sessionId;
      if (!home) throw callConflict('belongs to a session that has been deleted');
      if (home !== state.sessionId) return home;

      const recovered = await calls.recoverAll(scope);
      const own = state.origin
        ? undefined
        : ({ kind: 'calls', rootId: home, ...origin, tenant } as const);
      const call =
        joined ?? (await openCall(scope, store.newId() as CallId, { ...opening, origin: own }));
      if (added) writer.record({ type: 'attributes_set', attributes: added });
      const shown = recovered.includes(call) ? undefined : call.request;
      return { call, isJoined: joined !== undefined, recovered, shown, done: advance(scope, call) };
    };

    // A key that names no session leads straight back to the one that it began.
    let sessionId = request.sessionId ?? ((key?.slice(0, 20) ?? store.newId()) as SessionId);
    for (;;) {
      const answer = await this.#visit(sessionId, { ...request, waits: true }, async (visit) => {
        const begun = await visit.calls.inOrder(begin, visit);
        if (typeof begun === 'string') return begun;
        const { call, isJoined, recovered, shown, done } = begun;
        await done;
        const reply = replyOf(call, isJoined);
        // Whoever gave up on an action may never look at its result, so that is kept for them.
        const isHeard = !(request.abortSignal?.aborted && acts(call));
        if (reply.status !== 'waiting' && isHeard && !call.repliedAt)
          visit.writer.record({ type: 'call_replied', callId: call.id });
        const others = recovered.filter((one) => one !== call);
        return { reply, asked: requestsOf(call.request === shown ? others : [...others, call]) };
      });
      if (typeof answer !== 'string') return answer;
      sessionId = answer;
    }
  }

  /** Goes on with the calls that are due, and gives the requests that they have opened. */
  advance(sessionId: SessionId, given: Authority | undefined): Promise<WaitingRequest[]> {
    const authority = parseOption(AuthorityOption.optional(), given, 'request_invalid', [
      'authority',
    ]);
    return this.#visit(
      sessionId,
      { authority, waits: false },
      async ({ writer, equip, advance }) => {
        const { state } = writer;
        checkOrigin(state, this.#setup.origin, authority?.tenant);
        const scope = await equip();
        const due = dueCalls(state);
        const tried = due.map(async (call) => {
          checkEquippedFor(this.#setup, state, call);
          await advance(scope, call);
        });
        await Promise.allSettled(tried);
        await Promise.all(tried);
        return requestsOf(due);
      },
    );
  }

  async #visit<Value>(
    sessionId: SessionId,
    {
      authority,
      abortSignal,
      waits,
    }: Pick<z.output<typeof CallRequestShape>, 'authority' | 'abortSignal'> & {
      readonly waits: boolean;
    },
    work: (visit: Visit) => Promise<Value>,
  ): Promise<Value> {
    if (abortSignal?.aborted) throw abortedFirst();
    const { store, sessionFactory } = this.#setup;
    const [agent, capability] = [this.#agent, this.#capability];
    const controller = new AbortController();
    const stop = (): void => controller.abort();
    const operations = new Operations(
      store.newId() as ExecutionId,
      'call',
      controller.signal,
      store.now,
    );
    const leases = new LeaseKeeper(sessionFactory, operations);
    const media = new RequestMedia(store.blobs, sessionId, []);

    const equip = async (writer: SessionWriter): Promise<CallScope> => {
      const place = { agent: agent.name };
      const lease = await leases.establish(place, authority?.credential);
      const terms = { lease, instructions: agent.instructions, rootSessionId: sessionId };
      const sessions = await sessionFactory.create(operations.begin(), place, terms);
      return scopeOf(this.#setup, { writer, agent, capability, sessions, operations, media });
    };
    for (const signal of [this.#closing, abortSignal]) signal?.addEventListener('abort', stop);
    try {
      return await this.#claimOf(sessionId, waits).use(controller.signal, (session) =>
        work({
          ...session,
          equip: () => equip(session.writer),
          advance: (scope, call) => leases.during(() => session.calls.advance(scope, call, stop)),
        }),
      );
    } finally {
      for (const signal of [this.#closing, abortSignal]) signal?.removeEventListener('abort', stop);
      await media.dispose();
      await leases.release();
    }
  }

  #claimOf(sessionId: SessionId, waits: boolean): SharedClaim {
    const last = this.#claims.get(sessionId);
    if (last && !last.idle.aborted) return last;
    const calls = new DirectCalls(this.#agent.limits.maxParallelCalls);
    const claim = new SharedClaim(this.#setup.store, sessionId, calls, waits, last?.closed);
    const forget = (): void =>
      void (this.#claims.get(sessionId) === claim && this.#claims.delete(sessionId));
    claim.closed.then(forget, forget);
    this.#claims.set(sessionId, claim);
    return claim;
  }
}
