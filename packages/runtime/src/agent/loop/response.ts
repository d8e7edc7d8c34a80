import type { ModelResponse, ResponsePart } from '@tollgate/ports';
import { clip, faultInParsed, parseArguments } from '@tollgate/toolset/internal';
import type { AssistantPart, CallId, Json } from '@tollgate/types';
import { parseJson } from '@tollgate/types/internal';
import type { CallScope } from '../../call/scope.ts';
import { withoutSecrets } from '../../call/secret-arguments.ts';

const MAX_NAME_CHARACTERS = 300;

const CUT_OFF =
  'The arguments were cut off at the output limit, so the call was not run. Make it again, smaller.';

function storedArguments(
  { arguments: text, malformed }: Extract<ResponsePart, { type: 'tool_call' }>,
  wasCutOff: boolean,
): { arguments: string; malformed?: string } {
  if (malformed !== undefined) return { arguments: '{}', malformed: malformed.toWellFormed() };
  if (text.trim() === '' && !wasCutOff) return { arguments: '{}' };
  const parsed = parseArguments(text);
  if ('args' in parsed) return { arguments: text };
  return { arguments: '{}', malformed: wasCutOff ? CUT_OFF : parsed.problem };
}

/**
 * A response's parts as the journal keeps them. They are replayed in every later request, so this is
 * where anything that a strict provider would refuse is kept out.
 */
function storedParts(
  { parts, finishReason }: Pick<ModelResponse, 'parts' | 'finishReason'>,
  newId: () => string,
): AssistantPart[] {
  const lastCall = parts.findLast(({ type }) => type === 'tool_call');
  // A refusal can stop a response anywhere, so none of its calls is the model's last word.
  const kept = parts.filter(({ type }) => type !== 'tool_call' || finishReason !== 'refusal');
  return kept.map((part: ResponsePart): AssistantPart => {
    const opaque = part.opaque === undefined ? undefined : structuredClone(part.opaque);
    if (part.type !== 'tool_call')
      return { type: part.type, text: part.text.toWellFormed(), opaque };
    return {
      type: 'tool_call',
      id: newId() as CallId,
      providerId: part.providerId?.toWellFormed(),
      name: clip(part.name.toWellFormed(), MAX_NAME_CHARACTERS),
      ...storedArguments(part, finishReason === 'length' && part === lastCall),
      opaque,
    };
  });
}

/** The same, with the secrets in its calls kept apart. */
export function partsToRecord(
  scope: CallScope,
  response: Parameters<typeof storedParts>[0],
): Promise<AssistantPart[]> {
  const parts = storedParts(response, scope.writer.newId);
  return Promise.all(
    parts.map(async (part) =>
      part.type === 'tool_call' ? withoutSecrets(scope, part.name, part) : part,
    ),
  );
}

/** Reads a model's JSON, which it often wraps in a code fence. It is never repaired. */
export function parseJsonAnswer(text: string): { value: Json } | { problem: string } {
  const start = text.indexOf('```');
  const fenced = text.slice(start + 3, text.lastIndexOf('```')).replace(/^json/i, '');
  for (const candidate of start === -1 ? [text] : [text, fenced]) {
    const value = parseJson(candidate);
    if (value === undefined) continue;
    const fault = faultInParsed(value, candidate);
    return fault ? { problem: `its values ${fault}` } : { value };
  }
  return { problem: 'it is not JSON' };
}
