import { toolFailure } from '@tollgate/runtime';
import type { Tool } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { refused, roundingIn, withNote } from '../calls.ts';
import type { Result } from '../calls.ts';
import type { Scope } from '../options.ts';
import { interruptFor } from './langgraph-prompt.ts';
import type { GraphConfig } from './langgraph-prompt.ts';
import { copyWith, listOf, unguardable } from './wrapping.ts';
import type { Gate } from './wrapping.ts';

/** What LangChain gives a tool beside its arguments. */
export interface LangChainConfig {
  readonly configurable?: { readonly thread_id?: string; readonly [key: string]: unknown };
  readonly context?: unknown;
}

interface Config extends LangChainConfig, GraphConfig {
  readonly signal?: AbortSignal;
}

interface RunManager {
  handleToolEvent(part: unknown): Promise<void>;
}

/** `invoke` leads to `call`, which checks the schema and tells the callbacks. `_call` does the work. */
interface StructuredTool {
  readonly name: string;
  readonly description: string;
  readonly schema: unknown;
  readonly responseFormat?: string;
  call(this: StructuredTool, input: unknown, ...more: unknown[]): Promise<unknown>;
  _call(args: unknown, manager: RunManager | undefined, config: Config): unknown;
}

const PAUSED = 'The tool handed control to its graph, as `interrupt` does, before it had a result.';

const member = (value: unknown, key: string): unknown => Reflect.get(Object(value), key);

function definitionsOf(key: string, value: object | null): number {
  if (value === null) return 0;
  const inherited = definitionsOf(key, Object.getPrototypeOf(value) as object | null);
  return inherited + Number(Object.hasOwn(value, key));
}

function checkGuardable(own: StructuredTool, index: number): StructuredTool {
  if (!('_call' in Object(own)))
    throw unguardable(index, 'it is not a StructuredTool, as `tool()` makes');
  if (definitionsOf('invoke', own) > 1)
    throw unguardable(own.name, 'it has an `invoke` of its own');
  return own;
}

function argumentsIn(input: unknown): unknown {
  if (member(input, 'type') === 'tool_call') return member(input, 'args');
  // A tool with no schema takes a text.
  return typeof input === 'object' && input !== null ? input : { input };
}

/** A tool that streams yields its progress, and returns its result. */
async function finish(output: unknown, manager: RunManager | undefined): Promise<unknown> {
  if (typeof member(output, 'next') !== 'function') return output;
  for (;;) {
    const part = await (output as AsyncGenerator<unknown, unknown>).next();
    if (part.done) return part.value;
    await manager?.handleToolEvent(part.value);
  }
}

/** Adds to a text, a list of blocks, a `ToolMessage`, or the one for this call in a `Command`. */
function noted(note: string | undefined, content: unknown, toolCallId?: string): unknown {
  if (note === undefined) return content;
  if (typeof content === 'string') return withNote(note, content);
  if (Array.isArray(content) && content.every((block) => member(block, 'type') !== undefined))
    return [...(content as unknown[]), { type: 'text', text: note }];
  if (!member(content, 'lc_direct_tool_output'))
    return withNote(note, JSON.stringify(content ?? null));
  for (const message of [content, member(member(content, 'update'), 'messages')].flat()) {
    if (member(message, 'tool_call_id') !== toolCallId) continue;
    Reflect.set(Object(message), 'content', noted(note, member(message, 'content')));
  }
  return content;
}

function guarded(
  { known, calls, prompts }: Gate,
  own: StructuredTool,
  tool: Tool,
  scopeOf: (config: LangChainConfig) => Scope,
): StructuredTool {
  async function pass(
    args: unknown,
    manager: RunManager | undefined,
    config: Config,
  ): Promise<Result> {
    const problem = roundingIn(args);
    if (problem) return refused('schema_validation_failed', problem);
    const proposed = { tool, args, scope: scopeOf(config) };
    if (proposed.scope.prompt) await interruptFor(prompts, proposed, config);
    let handedOver: Result | undefined;
    const result = await calls.make(
      { ...proposed, abortSignal: config.signal },
      async (checked, { signal }) => {
        try {
          return await finish(await own._call(checked, manager, { ...config, signal }), manager);
        } catch (error) {
          if (!member(error, 'is_bubble_up')) throw error;
          handedOver = { kind: 'thrown', error };
          return toolFailure(PAUSED, { code: 'interrupted' });
        }
      },
    );
    return handedOver ?? result;
  }

  async function call(this: StructuredTool, input: unknown, ...more: unknown[]): Promise<unknown> {
    const hasArtifact = this.responseFormat === 'content_and_artifact';
    const refusals: Result[] = [];
    // It is given the schema's output. The gate takes the arguments from before, and applies it itself.
    async function _call(_: unknown, manager: RunManager, config: Config): Promise<unknown> {
      const result = await pass(argumentsIn(input), manager, config);
      const toolCallId = config.toolCall?.id;
      if (result.kind === 'value') {
        const { value, note, isFresh } = result;
        if (!hasArtifact) return noted(note, value, toolCallId);
        // Whoever settled the call may have given only a text.
        const isPair = Array.isArray(value) && value.length === 2;
        if (!isPair) return isFresh ? value : [noted(note, value), undefined];
        return [noted(note, value[0], toolCallId), value[1]];
      }
      // A throw could end the run, or have the model told to "fix its mistakes".
      if (result.kind === 'thrown' || toolCallId === undefined) throw result.error;
      refusals.push(result);
      return hasArtifact ? [result.error.message, undefined] : result.error.message;
    }
    const output = await own.call.call(copyWith(this, { _call }), input, ...more);
    return refusals.length > 0 ? Object.assign(output as object, { status: 'error' }) : output;
  }

  function aroundTheGate(): never {
    throw new TollgateError('tool_not_guarded', `Call the guarded ${own.name} with \`invoke\`.`);
  }

  const { description = own.description } = known.overrideOf(own.name);
  return copyWith(own, { description, call, _call: aroundTheGate, func: aroundTheGate });
}

export function guardLangchain(
  gate: Gate,
  tools: readonly object[],
  scopeOf: (config: LangChainConfig) => Scope,
): object[] {
  const described = listOf<StructuredTool>(tools)
    .map(checkGuardable)
    .map((own) => ({ name: own.name, description: own.description, schema: own.schema, own }));
  return gate.known.add(described).map(({ own, tool }) => guarded(gate, own, tool, scopeOf));
}
