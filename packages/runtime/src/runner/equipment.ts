import { TollgateError } from '@tollgate/types';
import { DELEGATE_TOOL, MAIN_AGENT } from '../agent/agent.ts';
import type { Agent } from '../agent/agent.ts';
import { isInDoubt, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { isCorrected, openTurn } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import type { Setup } from './invocation.ts';

/** This process lacks what a turn needs. Another may have it, so nothing is recorded. */
export class Unequipped extends TollgateError {}

/** What is lacking, and the request whose denial would make it needless. */
interface Lack {
  readonly kind: 'tool' | 'agent';
  readonly name: string;
  readonly requestId?: string;
}

const hasTool = ({ dispatcher }: Agent, name: string): boolean =>
  dispatcher.catalog.find(name) !== undefined;

/** Whether a run would go on to start, rerun or reconcile the call, and so needs its tool. */
function needsItsTool(call: Call, isSteered: boolean, offered: readonly string[] = []): boolean {
  if (call.phase !== 'pending') return call.phase === 'started' && !isInDoubt(call);
  if (isSteered || call.denial) return false;
  // A name that the model made up is the gate's to refuse.
  const wasPrepared = (call.proposal ?? call.edit) !== undefined;
  return wasPrepared || offered.includes(call.tool);
}

function lackOfCall({ agents }: Setup, agent: Agent, call: Call): Lack | undefined {
  const { tool, proposal, request } = call;
  const requestId = request?.request.kind === 'approval' ? request.requestId : undefined;
  if (proposal?.facts.tool === DELEGATE_TOOL && proposal.facts.effect === 'delegate') {
    const { agent: name } = proposal.facts.args as { agent?: string };
    if (name !== undefined && !agents.has(name)) return { kind: 'agent', name, requestId };
  }
  return hasTool(agent, tool) ? undefined : { kind: 'tool', name: tool, requestId };
}

/** The first thing that this process lacks for a session's open turn, or for its children's. */
async function lackIn(
  setup: Setup,
  state: SessionState,
  agentName: string,
  isParentSteered: boolean,
): Promise<Lack | undefined> {
  const turn = openTurn(state);
  if (state.turn && (!turn || turn.cancelRequested)) return undefined;
  const agent = setup.agents.get(agentName);
  if (!agent) return { kind: 'agent', name: agentName };

  // Offered fewer tools than it was submitted with, the model would end the turn without them.
  if (turn && !turn.run && !setup.flow) {
    const name = turn.terms.tools?.find((tool) => !hasTool(agent, tool));
    if (name !== undefined) return { kind: 'tool', name };
  }
  const isSteered = isParentSteered || isCorrected(state);
  for (const call of state.step) {
    if (call.phase === 'done') continue;
    const child = call.intent?.child;
    const isVoid = isSteered || call.isWithdrawn === true;
    const lack = child
      ? await lackIn(setup, await setup.store.peek(child.sessionId), child.agent, isVoid)
      : needsItsTool(call, isVoid, turn?.terms.tools) && lackOfCall(setup, agent, call);
    if (lack) return lack;
  }
  return undefined;
}

/** Throws if a session's open turn needs a tool or an agent that is not here. */
export async function checkEquipped(setup: Setup, state: SessionState): Promise<void> {
  const lack = await lackIn(setup, state, MAIN_AGENT, false);
  if (lack) throw unequipped(state, lack);
}

/** The same for a direct call that is open. */
export function checkEquippedFor(setup: Setup, state: SessionState, call: Call): void {
  const agent = present(setup.agents.get(MAIN_AGENT), 'agent');
  const lack = !call.isCancelled && needsItsTool(call, false) && lackOfCall(setup, agent, call);
  if (lack) throw unequipped(state, lack);
}

function unequipped(state: SessionState, { kind, name, requestId }: Lack): Unequipped {
  const wayOut = `${requestId ? `deny the request ${requestId}, or ` : ''}cancel the session`;
  return new Unequipped(
    kind === 'tool' ? 'tool_unavailable' : 'agent_not_found',
    `The session ${state.sessionId} needs the ${kind} "${name}", which this process lacks, so it is left as it was. Resume it where the ${kind} is. If that is gone for good, ${wayOut}.`,
  );
}
