import { clip } from '@tollgate/toolset/internal';
import type { Inheritance } from '@tollgate/types';
import { acts, callText } from './call.ts';
import type { Call } from './call.ts';
import type { SessionState } from './state.ts';
import { outcomeText } from './wording.ts';

/** One line for each action that was started, so that a model which cannot see them is told. */
export function actionLines(calls: Iterable<Call>): string[] {
  return [...calls].filter(acts).map((call) => {
    const { id, phase, outcome } = call;
    const told = phase === 'done' && outcome ? outcomeText(outcome, id) : 'not finished';
    const ending = outcome?.status === 'success' ? 'succeeded' : clip(told, 200);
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
