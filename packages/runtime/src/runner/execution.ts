import type {
  Capability,
  ExecutionSessions,
  SubagentSession,
  ToolSpec,
  TraceSpan,
} from '@tollgate/ports';
import { narrow, RECALL_TOOL, StatelessGate } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { Budget } from '@tollgate/types';
import { tightest } from '../loop/budget.ts';
import { MediaRenderer } from '../media/render.ts';
import { noTrace } from '../sessions/absent.ts';
import type { LeaseKeeper } from '../sessions/lease-keeper.ts';
import type { Agent } from '../setup/agents.ts';
import { estimateTokens } from '../state/history.ts';
import { present } from '../state/state.ts';
import type { Run } from './run.ts';

/** A run with all that it needs in order to act. Winding a run down needs none of this. */
export interface Execution {
  readonly run: Run;
  readonly agent: Agent;
  readonly sessions: ExecutionSessions;
  readonly instructions: string;
  readonly instructionsDigest: string;
  readonly hasRedactedInstructions: boolean;
  readonly capability: Capability;
  readonly budget: Budget;
  readonly gate: StatelessGate;
  readonly tools: readonly ToolSpec[];
  readonly overheadTokens: number;
  readonly renderer: MediaRenderer;
  trace(span: Omit<TraceSpan, 'finishedAt'>): void;
}

function rightsOf({ parent, turn }: Run, agent: Agent): Pick<Execution, 'capability' | 'budget'> {
  const inherited = parent ? narrow(parent.capability, agent.capability) : agent.capability;
  const budget = tightest(agent.limits, parent?.budget, { maxToolCalls: inherited.maxCalls });
  const { orchestration } = turn.terms;
  const mayDelegate =
    budget.maxDelegationDepth !== 0 &&
    orchestration?.mayDelegate !== false &&
    orchestration?.agents?.length !== 0;
  return { budget, capability: mayDelegate ? inherited : narrow(inherited, { delegable: false }) };
}

function tracedRun({ turn, startedAt, parent }: Run): TraceSpan['run'] {
  const { runId: id, sessionId } = present(turn.run, 'run');
  return { id, sessionId, startedAt, parent: parent && tracedRun(parent.run) };
}

const rootOf = (run: Run): Run => (run.parent ? rootOf(run.parent.run) : run);

export async function openExecution(
  run: Run,
  leases: LeaseKeeper,
  childRunner: SubagentSession,
): Promise<Execution> {
  const { setup, turn, request } = run;
  const { sessionFactory, policy, now, newId } = setup;
  const { agent: name } = present(turn.run, 'run');
  const agent = setup.agents.get(name);
  if (!agent)
    throw new TollgateError(
      'agent_not_found',
      `This session needs the agent "${name}". Add it to \`agents\`.`,
    );

  const { conversationId, runtimeInstanceId } = turn.terms;
  const scope = { agent: name, conversationId, runtimeInstanceId };
  const lease = await leases.acquire(scope);
  const sessions = await sessionFactory.create(run.operation(), scope, {
    lease,
    childRunner,
    instructions: agent.instructions,
    rootSessionId: rootOf(run).state.sessionId,
  });
  const { instructions: written, digest } = await sessions.resources.load(run.operation());
  const instructions = setup.store.redactor.redact(written);
  const { capability, budget } = rightsOf(run, agent);
  const resolvePath = (path: string): Promise<string> =>
    sessions.workspace.resolve(run.aftermath(), path);
  const gate = new StatelessGate({
    agent: name,
    dispatcher: agent.dispatcher,
    policy,
    // It gives only the rest of what an allowed call has returned.
    capability: { ...capability, tools: [...capability.tools, RECALL_TOOL] },
    isOffered: (tool) => tool !== RECALL_TOOL || run.state.mayRecall,
    resolvePath,
    now,
    newId,
  });
  const tools = gate.visibleTools();
  let withRecall = run.state.mayRecall ? tools : undefined;
  const traced = tracedRun(run);
  const sendSpan = async (span: TraceSpan): Promise<void> =>
    sessions.trace.append(run.aftermath(), [span]);
  return {
    run,
    agent,
    sessions,
    instructions,
    instructionsDigest: digest,
    hasRedactedInstructions: instructions !== written,
    capability,
    budget,
    gate,
    get tools() {
      return run.state.mayRecall ? (withRecall ??= gate.visibleTools()) : tools;
    },
    overheadTokens: estimateTokens(instructions) + estimateTokens(JSON.stringify(tools)),
    renderer: new MediaRenderer(run.media, turn, request),
    trace(span) {
      if (sessions.trace === noTrace) return;
      sendSpan({ ...span, run: traced, finishedAt: now() }).catch(() => undefined);
    },
  };
}
