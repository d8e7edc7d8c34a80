import { isDeepStrictEqual } from 'node:util';
import { toolFailure } from '@tollgate/runtime';
import type { Tool } from '@tollgate/runtime';
import { parseArguments } from '@tollgate/toolset/internal';
import { refused, withNote } from '../calls.ts';
import type { Result } from '../calls.ts';
import type { Scope } from '../options.ts';
import { copyWith, listOf, unguardable } from './wrapping.ts';
import type { Gate } from './wrapping.ts';

interface RunContext {
  isToolApproved(call: { toolName: string; callId: string }): boolean | undefined;
}

interface Details {
  readonly toolCall?: { readonly callId: string };
  readonly signal?: AbortSignal;
}

interface FunctionTool {
  readonly type: string;
  readonly name: string;
  readonly description: string;
  readonly parameters: unknown;
  readonly deferLoading?: boolean;
  readonly outputSchema?: unknown;
  readonly errorFunction?: (context: RunContext, error: unknown, details?: Details) => unknown;
  needsApproval(context: RunContext, input: unknown, callId?: string): Promise<boolean>;
  invoke(context: RunContext, input: string, details?: Details): Promise<unknown>;
}

/** The SDK catches what a tool throws, and by default returns this in its place. */
const FAILED = /^An error occurred while running the tool\. Please try again\./;

const UNASKED =
  'This call has not run. Once its schema is applied it needs an approval, which could not be asked for. Tell the user.';

const PART_TYPES = new Set<unknown>(['text', 'image', 'file']);

function checkGuardable(own: FunctionTool, index: number): FunctionTool {
  if (own.type !== 'function') throw unguardable(index, 'it is not a function tool');
  // The SDK finds a nested run by the tool's identity. The inner agent's tools can be guarded.
  if ('on' in own) throw unguardable(own.name, 'it is an agent');
  return own;
}

/** The SDK's symbols are not exported. */
const symbolOf = (value: object, name: string): symbol | undefined =>
  Object.getOwnPropertySymbols(value).find(({ description }) => description === name);

/** Two namespaces can each have a tool of one name. */
function namesOf(own: FunctionTool): string[] {
  const namespace = symbolOf(own, 'functionToolNamespace');
  return namespace ? [String(Reflect.get(own, namespace)), own.name] : [own.name];
}

function isApproved(own: FunctionTool, context: RunContext, callId: string): boolean {
  const names = namesOf(own);
  const kind = names.length > 1 ? 'namespaced' : own.deferLoading && 'deferred_top_level';
  const toolName = kind ? JSON.stringify([kind, ...names]) : own.name;
  return context.isToolApproved({ toolName, callId }) === true;
}

/**
 * Invokes a tool, unless its schema changes the arguments into some that its own `needsApproval` would
 * ask about. Only `invoke` can run that schema, so `needsApproval` has seen them unchanged.
 */
async function invokeUnlessItAsks(
  own: FunctionTool,
  context: RunContext,
  args: unknown,
  details: Details & { readonly signal: AbortSignal },
): Promise<unknown> {
  const [input, { callId = '' } = {}] = [JSON.stringify(args), details.toolCall];
  const onParsed = symbolOf(details, 'openai.agents.functionToolParsedInputCallback');
  if (!onParsed || isApproved(own, context, callId)) return own.invoke(context, input, details);

  const stop = new AbortController();
  function stopIfChanged(parsed: unknown): void {
    if (!isDeepStrictEqual(parsed, args)) stop.abort({ parsed });
    // The SDK lets an abort's reason through, with no `errorFunction`.
    stop.signal.throwIfAborted();
    (Reflect.get(details, onParsed as symbol) as (parsed: unknown) => void)(parsed);
  }
  const signal = AbortSignal.any([details.signal, stop.signal]);
  try {
    return await own.invoke(
      context,
      input,
      copyWith(details, { signal, [onParsed]: stopIfChanged }),
    );
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  }
  const { parsed } = stop.signal.reason as { parsed: unknown };
  if (!(await own.needsApproval(context, parsed, callId)))
    return own.invoke(context, input, details);
  return toolFailure(UNASKED, { code: 'approval_needed', outcome: 'not_happened' });
}

function noted(note: string | undefined, output: unknown): unknown {
  if (note === undefined) return output;
  const parts = [output].flat();
  const isPart = (part: unknown): boolean => PART_TYPES.has(Reflect.get(Object(part), 'type'));
  if (parts.length > 0 && parts.every(isPart)) return [...parts, { type: 'text', text: note }];
  return withNote(note, typeof output === 'string' ? output : JSON.stringify(output ?? null));
}

function guarded(
  { known, calls, prompts }: Gate,
  own: FunctionTool,
  tool: Tool,
  scopeOf: (context: RunContext) => Scope,
): FunctionTool {
  async function needsApproval(context: RunContext, args: unknown, callId = ''): Promise<boolean> {
    const isOwn = await own.needsApproval(context, args, callId);
    const request = await prompts.ask({ tool, args, scope: scopeOf(context) }, callId);
    return isOwn || request !== undefined;
  }

  async function call(context: RunContext, input: string, details: Details): Promise<Result> {
    const parsed = parseArguments(input);
    if ('problem' in parsed) return refused('schema_validation_failed', parsed.problem);
    const scope = scopeOf(context);
    const { callId = '' } = details.toolCall ?? {};
    return calls.make(
      { tool, args: parsed.args, scope, abortSignal: details.signal },
      async (args, { signal }) => {
        const output = await invokeUnlessItAsks(own, context, args, copyWith(details, { signal }));
        return typeof output === 'string' && FAILED.test(output) ? toolFailure(output) : output;
      },
      scope.prompt && isApproved(own, context, callId)
        ? prompts.approving(scope, callId)
        : undefined,
    );
  }

  async function invoke(context: RunContext, input: string, details = {}): Promise<unknown> {
    const result = await call(context, input, details);
    if (result.kind === 'value') return noted(result.note, result.value);
    if (result.kind === 'thrown') throw result.error;
    if (!own.outputSchema) return result.error.message;
    // A text would break that schema. This is what the SDK does when its own prompt is refused.
    if (!own.errorFunction) throw result.error;
    return own.errorFunction(context, result.error, details);
  }

  const { description = own.description } = known.overrideOf(tool.entry.name);
  return copyWith(own, { description, needsApproval, invoke });
}

export function guardOpenaiAgents(
  gate: Gate,
  tools: readonly object[],
  scopeOf: (context: never) => Scope,
): object[] {
  const described = listOf<FunctionTool>(tools)
    .map(checkGuardable)
    .map((own) => ({
      name: namesOf(own).join('.'),
      description: own.description,
      schema: own.parameters,
      own,
    }));
  return gate.known
    .add(described)
    .map(({ own, tool }) => guarded(gate, own, tool, scopeOf as (context: RunContext) => Scope));
}
