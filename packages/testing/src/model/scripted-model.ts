import type { ModelRequest, ModelSession } from '@tollgate/ports';
import { completeResponse, piecesOf } from './response.ts';
import { type Script, ScriptPlayer } from './script.ts';

/** A model that follows a script. */
export interface ScriptedModel extends ModelSession {
  /** Every request so far, as it was when it arrived. */
  readonly requests: readonly ModelRequest[];
  /** Throws if a step is unused, or if any request was unexpected or invalid. */
  assertDone(): void;
}

/** A model that answers from a script, and refuses any history that a strict provider would. */
export function scriptedModel(
  script: Script,
  {
    name = 'scripted',
    acceptsAudio = false,
  }: { readonly name?: string; readonly acceptsAudio?: boolean } = {},
): ScriptedModel {
  const player = new ScriptPlayer(script, acceptsAudio);
  return {
    name,
    acceptsAudio,
    requests: player.requests,
    assertDone: () => player.assertDone(),
    async generate(operation, request, onDelta) {
      const response = completeResponse(name, request, await player.answer(request, operation));
      for (const part of response.parts) {
        if (part.type === 'tool_call') continue;
        for (const text of piecesOf(part.text)) {
          onDelta({ type: `${part.type}_delta`, text });
          // Lets a consumer see each delta, and cancel between two of them.
          await Promise.resolve();
          operation.remaining();
        }
      }
      return response;
    },
  };
}
