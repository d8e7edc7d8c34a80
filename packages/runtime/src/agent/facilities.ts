import type {
  Capability,
  ExecutionSessionFactory,
  ExecutionSessions,
  NetworkService,
  TraceSession,
} from '@tollgate/ports';
import type { Policy } from '@tollgate/toolset';
import { RECALL_TOOL, StatelessGate } from '@tollgate/toolset/internal';
import type { Fence } from '../call/fence.ts';
import type { CallScope } from '../call/scope.ts';
import type { Providers } from '../journal/session-store.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import type { Agent } from './agent.ts';
import type { ExecutionRights } from './execution-rights.ts';
import type { AgentFlow } from './loop/flow.ts';
import type { Price } from './prices.ts';
import type { Run } from './run.ts';
import { Tracer, tracerOf } from './tracer.ts';

/** What a runtime gives to all of its runs and calls. */
export interface Facilities {
  readonly agents: ReadonlyMap<string, Agent>;
  readonly policy: Policy;
  readonly prices: ReadonlyMap<string, Price>;
  readonly sessionFactory: ExecutionSessionFactory;
  readonly network: NetworkService | undefined;
  readonly fence: Fence;
  readonly flow: AgentFlow | undefined;
  readonly retryForMs: number;
  /** The providers as they were given, for a flow. */
  readonly injected: Providers;
  /** Once aborted, runs pause before their next step. */
  readonly draining: AbortController;
}

export const noTrace: TraceSession = { append: async () => undefined };

/** An agent, with what it makes calls with. */
interface CallMaker {
  readonly writer: SessionWriter;
  readonly agent: Agent;
  readonly capability: Capability;
  readonly sessions: ExecutionSessions;
  readonly rights: ExecutionRights;
  readonly media: CallScope['media'];
  readonly run?: Run;
}

/** The scope of an agent's direct calls. A turn adds to it what bears on a model's. */
export function scopeOf({ policy, fence, network }: Facilities, maker: CallMaker): CallScope {
  const { writer, agent, capability, sessions, rights, media, run } = maker;
  const { state, now, newId } = writer;
  const { name, dispatcher } = agent;
  const { workspace, trace } = sessions;
  // An automation's step is known by its branch, and is handed the results of other sessions.
  const isStep = state.origin?.kind === 'automation';
  const nodeId = (isStep && state.turn?.branch) || name;
  const gate = new StatelessGate({
    agent: name,
    dispatcher,
    policy,
    // It gives only the rest of what an allowed call has returned.
    capability: { ...capability, tools: [...capability.tools, RECALL_TOOL] },
    isOffered: (tool) => tool !== RECALL_TOOL || state.mayRecall,
    resolvePath: (path) => workspace.resolve(rights.aftermath(), path),
    now,
    newId,
  });
  if (trace !== noTrace) {
    writer.listener ??= new Tracer(writer);
    tracerOf(writer)?.lend({ trace, rights }, run);
  }
  return {
    ...{ writer, gate, dispatcher, fence, media },
    signal: rights.signal,
    stop: rights.stop,
    services: { nodeId, operation: rights.operation, workspace, network, history: null },
    elsewhere: { deeds: [], doubts: new Map() },
    mayHoldMark: isStep,
    askerOf: ({ opened }) =>
      opened.type === 'call_opened'
        ? { caller: opened.caller, roles: opened.roles, tainted: opened.tainted ?? state.tainted }
        : { tainted: state.tainted },
    objection({ intent }, { proposal }) {
      if (intent || state.directStarts + writer.commits.starting < capability.maxCalls)
        return undefined;
      return { reason: 'capability_denied', message: 'This session has no calls left.', proposal };
    },
    messageFor: () => undefined,
  };
}
