import { clip, idempotencyKeyOf } from '@tollgate/toolset/internal';
import type { Inheritance, Json, SessionId } from '@tollgate/types';
import type { Call, SessionState } from './state.ts';

/** A call in one line, with the arguments that it ran with. */
export function callText({ part, intent }: Call): string {
  return `${part.name} ${clip(intent ? JSON.stringify(intent.proposal.facts.args) : part.arguments, 300)}`;
}

/** Whether a call has an intent to change something. Reading and asking change nothing. */
export function acts({ intent }: Call): boolean {
  const effect = intent?.proposal.facts.effect;
  return effect !== undefined && effect !== 'read' && effect !== 'interact';
}

/** The key that a downstream service sees. A retry has that of the call which it retries. */
export function keyOf(sessionId: SessionId, { part, retry }: Call): string {
  return retry?.idempotencyKey ?? idempotencyKeyOf(sessionId, part.id);
}

/** What all attempts under a call's key have observed, oldest first. */
export function observationsOf({ retry, observations }: Call): readonly Json[] {
  return retry ? [...retry.observations, ...observations] : observations;
}

/** One line for each action that was started, so that a model which cannot see them is told. */
export function actionLines(calls: Iterable<Call>): string[] {
  return [...calls].filter(acts).map((call) => {
    const { result } = call;
    const ending =
      result?.isError === false ? 'succeeded' : clip(result?.text ?? 'not finished', 200);
    return `- ${callText(call)}: ${ending}`;
  });
}

export function inheritanceOf({
  tainted,
  doubts,
  deeds,
  requests,
  hasShownMark,
}: SessionState): Inheritance {
  // Whoever inherits a doubt is told of the result with which it is settled.
  const mayBeTainted = [...doubts.keys()].some((id) => requests.get(id)?.intent?.untrusted);
  return {
    tainted: tainted || mayBeTainted,
    doubts: [...doubts.values()],
    deeds: deeds.all(),
    redacted: hasShownMark || undefined,
  };
}
