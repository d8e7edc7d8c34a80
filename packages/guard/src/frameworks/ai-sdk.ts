import { isDeepStrictEqual } from 'node:util';
import type { Tool } from '@tollgate/runtime';
import { textOfOutput } from '@tollgate/toolset/internal';
import type { Json } from '@tollgate/types';
import { isJsonObject, OptionError } from '@tollgate/types/internal';
import { roundingIn } from '../calls.ts';
import type { Proposed } from '../calls.ts';
import { GuardError } from '../guard-error.ts';
import type { Scope } from '../options.ts';
import { AI_SDK_MARK, schemaOf } from '../schemas.ts';
import { approvalOf, plainOutput, withModelNote } from './ai-sdk-messages.ts';
import type { ModelOutput } from './ai-sdk-messages.ts';
import { copyWith, unguardable } from './wrapping.ts';
import type { Gate } from './wrapping.ts';

/** What the AI SDK gives a tool's `execute` and its `needsApproval`. */
export interface AiSdkCall {
  readonly toolCallId: string;
  readonly messages: readonly unknown[];
  readonly context: unknown;
}

type Options = AiSdkCall & { readonly abortSignal?: AbortSignal };
type Finished = { readonly input: unknown; readonly output: unknown };

interface SdkTool {
  readonly description?: unknown;
  readonly inputSchema?: unknown;
  readonly needsApproval?: boolean | ((input: unknown, call: AiSdkCall) => unknown);
  execute(input: unknown, options: Options): unknown;
  toModelOutput?(finished: Finished): ModelOutput | Promise<ModelOutput>;
}

const NO_ARGUMENTS = { type: 'object', properties: {}, additionalProperties: false };

const UNTRACED =
  "The gate needs a call's arguments as the model gave them, and these have been changed since, as by experimental_refineToolInput. Make that change in the tool's schema.";

/** The SDK runs the schema before `execute`. By its output: the arguments, and what it made of them. */
const traces = new WeakMap<object, { readonly args: unknown; readonly output: string }>();
/** By a call's input: what `toModelOutput` must know of its result. */
const results = new WeakMap<object, { readonly note?: string; readonly isFresh: boolean }>();

const keyOf = (input: unknown): object => Object(input) as object;

function checkGuardable(name: string, tool: Partial<SdkTool>): SdkTool {
  if (typeof tool.execute !== 'function')
    throw unguardable(name, 'it has no `execute`: a provider or your own code runs it');
  if (Symbol.for('vercel.ai.toolSearch') in tool || 'experimental_toolCaller' in tool)
    throw unguardable(name, 'the AI SDK replaces its `execute`');
  return tool as SdkTool;
}

/** A schema that the model sees as it did the tool's own, but that checks as the gate will. */
function checkingSchema(given: unknown, { entry: { schema } }: Tool): object {
  async function check(args: unknown): Promise<{ value: unknown } | { problem: string }> {
    const problem = roundingIn(args);
    const checked = problem ? { problem } : await schema.check(structuredClone(args) as Json);
    if ('value' in checked)
      traces.set(keyOf(checked.value), { args, output: textOfOutput(checked.value) });
    return checked;
  }
  if ('~standard' in keyOf(given)) {
    const { '~standard': own } = schemaOf(given) as { '~standard': object };
    async function validate(args: unknown): Promise<object> {
      const checked = await check(args);
      return 'value' in checked ? checked : { issues: [{ message: checked.problem }] };
    }
    return { '~standard': { ...own, vendor: 'tollgate', validate } };
  }
  async function validate(args: unknown): Promise<object> {
    const checked = await check(args);
    if ('value' in checked) return { success: true, ...checked };
    return { success: false, error: new GuardError('schema_validation_failed', checked.problem) };
  }
  return { [AI_SDK_MARK]: true, jsonSchema: schema.jsonSchema, validate };
}

/** The arguments from before the schema, which would otherwise transform its own output. */
async function argumentsOf({ entry }: Tool, input: unknown, call: AiSdkCall): Promise<unknown> {
  const trace = traces.get(keyOf(input));
  if (trace?.output === textOfOutput(input)) return trace.args;
  const check = (args: unknown): Promise<{ value?: unknown; problem?: string }> =>
    entry.schema.check(structuredClone(args) as Json);
  const stored = approvalOf(call)?.inputSchemaInput;
  if (stored !== undefined && isDeepStrictEqual((await check(stored)).value, input)) return stored;
  // Other code has made it. It will do if the schema would reject it, or only add defaults.
  const { value, problem } = await check(input);
  if (problem && !entry.schema.transforms) return input;
  if (isDeepStrictEqual({ ...keyOf(value), ...keyOf(input) }, value)) return input;
  throw new GuardError('arguments_invalid', UNTRACED);
}

function guarded(
  { known, calls, prompts }: Gate,
  own: SdkTool,
  tool: Tool,
  scopeOf: (call: AiSdkCall) => Scope,
): SdkTool {
  async function proposedBy(input: unknown, call: AiSdkCall): Promise<Proposed> {
    return { tool, args: await argumentsOf(tool, input, call), scope: scopeOf(call) };
  }

  async function needsApproval(input: unknown, call: AiSdkCall): Promise<boolean> {
    const isOwn =
      typeof own.needsApproval === 'function'
        ? await own.needsApproval(input, call)
        : own.needsApproval;
    // The SDK asks again when it has the answer, which must not be taken for a new prompt.
    if (approvalOf(call)) return true;
    if (!scopeOf(call).prompt) return Boolean(isOwn);
    return Boolean((await prompts.ask(await proposedBy(input, call), call.toolCallId)) ?? isOwn);
  }

  async function execute(
    input: unknown,
    options: Options,
    onPart?: (part: unknown) => void,
  ): Promise<unknown> {
    const proposed = { ...(await proposedBy(input, options)), abortSignal: options.abortSignal };
    const { scope } = proposed;
    const isApproved = scope.prompt && approvalOf(options)?.isApproved;
    const result = await calls.make(
      proposed,
      async (args, { signal }) => {
        const output = own.execute(args, { ...options, abortSignal: signal });
        if (!(Symbol.asyncIterator in keyOf(output))) return output;
        let last: unknown;
        for await (last of output as AsyncIterable<unknown>) onPart?.(last);
        return last;
      },
      isApproved ? prompts.approving(scope, options.toolCallId) : undefined,
    );
    if (result.kind !== 'value') throw result.error;
    results.set(keyOf(input), { note: result.note, isFresh: result.isFresh });
    return result.value;
  }

  /** The SDK takes the last part for the result, once the stream has ended: after it is recorded. */
  const stream = (input: unknown, options: Options): AsyncIterable<unknown> =>
    new ReadableStream({
      async start(controller) {
        let last: unknown = controller;
        const value = await execute(input, options, (part) => controller.enqueue((last = part)));
        if (value !== last) controller.enqueue(value);
        controller.close();
      },
    });

  async function toModelOutput(finished: Finished): Promise<ModelOutput> {
    const { note, isFresh = true } = results.get(keyOf(finished.input)) ?? {};
    try {
      const output = (await own.toModelOutput?.(finished)) ?? plainOutput(finished.output);
      return withModelNote(note, output);
    } catch (error) {
      if (isFresh) throw error;
      // Whoever settled the call may have given a result of another shape.
      return withModelNote(note, plainOutput(finished.output));
    }
  }

  const { description } = known.overrideOf(tool.entry.name);
  const isStreaming =
    Reflect.get(Reflect.get(own, 'execute'), Symbol.toStringTag) === 'AsyncGeneratorFunction';
  return copyWith(own, {
    ...(description !== undefined && { description }),
    inputSchema: checkingSchema(own.inputSchema, tool),
    needsApproval,
    execute: isStreaming ? stream : (input: unknown, options: Options) => execute(input, options),
    toModelOutput,
  });
}

export function guardAiSdk(
  gate: Gate,
  tools: object,
  scopeOf: (call: AiSdkCall) => Scope,
): Record<string, object> {
  if (!isJsonObject(tools))
    throw new OptionError('tool_invalid', ['tools'], 'must be an object of tools, by name.');
  const described = Object.entries(tools).map(([name, given]) => {
    const own = checkGuardable(name, keyOf(given));
    return { name, description: own.description, schema: own.inputSchema ?? NO_ARGUMENTS, own };
  });
  const added = gate.known.add(described);
  return Object.fromEntries(
    added.map(({ name, own, tool }) => [name, guarded(gate, own, tool, scopeOf)]),
  );
}
