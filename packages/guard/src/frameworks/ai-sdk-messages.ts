// What the guard reads in the AI SDK's messages, and adds to them.
import { withNote } from '../calls.ts';

interface Part {
  readonly type: string;
  readonly approvalId?: string;
  readonly toolCallId?: string;
  readonly approved?: boolean;
  readonly inputSchemaInput?: unknown;
}

/** A tool's result, as a model is given it. */
export interface ModelOutput {
  readonly type: string;
  readonly value?: unknown;
}

function partsOf(message: unknown): readonly Part[] {
  const { content } = Object(message) as { content?: unknown };
  return Array.isArray(content) ? (content as Part[]) : [];
}

/** The answer to a call's prompt, if that is what the run goes on from. */
export function approvalOf(call: {
  readonly toolCallId: string;
  readonly messages: readonly unknown[];
}): { readonly isApproved: boolean; readonly inputSchemaInput: unknown } | undefined {
  const { toolCallId, messages } = call;
  const answers = partsOf(messages.at(-1)).filter(({ type }) => type === 'tool-approval-response');
  for (const { approvalId, approved } of answers) {
    const request = messages
      .flatMap(partsOf)
      .findLast((part) => part.type === 'tool-approval-request' && part.approvalId === approvalId);
    if (request?.toolCallId === toolCallId)
      return { isApproved: approved === true, inputSchemaInput: request.inputSchemaInput };
  }
  return undefined;
}

/** What the SDK makes of a result for a tool with no `toModelOutput`. */
export function plainOutput(output: unknown): ModelOutput {
  if (typeof output === 'string') return { type: 'text', value: output };
  const json = JSON.stringify(output) as string | undefined;
  return { type: 'json', value: JSON.parse(json ?? 'null') };
}

export function withModelNote(note: string | undefined, output: ModelOutput): ModelOutput {
  const { type, value } = output;
  if (note === undefined || type === 'execution-denied') return output;
  if (type === 'content')
    return { ...output, value: [...(value as unknown[]), { type: 'text', text: note }] };
  const text = type.endsWith('json') ? JSON.stringify(value) : String(value);
  return { ...output, type: type.replace('json', 'text'), value: withNote(note, text) };
}
