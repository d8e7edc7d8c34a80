import type { SubagentRequest, SubagentResult } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { InvocationId, RunId, TurnId } from '@tollgate/types';
import { actionLines, inheritanceOf } from '../state/actions.ts';
import { isFinal, present } from '../state/state.ts';
import type { Invoke } from './invocation.ts';
import { checkRequest } from './request.ts';
import type { Run } from './run.ts';

/** Starts a subagent's session, or goes on with it. */
export async function runChild(
  parent: Run,
  child: SubagentRequest,
  invoke: Invoke,
): Promise<SubagentResult> {
  const { setup, turn } = parent;
  const { sessionId, agent, task, lineage, callId, inherits, capability, budget } = child;
  const { source, caller, roles, runtimeInstanceId, orchestration } = turn.terms;
  // With a fixed invocation id, doing this again resumes the child, or returns its result.
  const invocationId = callId as string as InvocationId;
  const authority = { caller, roles, credential: parent.request.authority?.credential };
  const executionId = parent.borrowedLease && parent.executionId;
  const checked = checkRequest({
    text: task,
    invocationId,
    source,
    authority,
    runtimeInstanceId,
    orchestration,
    lineage,
  });
  const stamp = {
    invocationId,
    runId: setup.newId() as RunId,
    turnId: setup.newId() as TurnId,
    branch: turn.branch,
  };

  const attachments = { from: parent.state.sessionId, references: turn.attachments };

  await parent.writer.flush();
  const { result, state } = await invoke(
    setup,
    sessionId,
    {
      ...checked,
      stamp,
      agent,
      delegation: { callId, inherits, executionId, speakers: turn.speakers, attachments },
    },
    {
      startedAt: setup.now(),
      signals: [parent.signal],
      parent: { run: parent, capability, budget },
    },
  );
  const { status, finalOutput, failure } = result;
  const { spent, ended, lastEventId } = present(state.turn, 'turn');
  // Only its parent can resume a child, so the parent's call must stay open for as long as it may.
  if (failure && !isFinal(ended?.ending))
    throw new TollgateError(failure.class, failure.message ?? '');
  return {
    status,
    finalOutput,
    failure,
    lastEventId,
    spent,
    actions: actionLines(state.calls.values()),
    inherits: inheritanceOf(state),
  };
}
