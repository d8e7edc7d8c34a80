import { sqliteJournal } from '@tollgate/adapter-sqlite';
import {
  claimOwnFolder,
  journalFile,
  projectIdAt,
} from '@tollgate/adapter-sqlite/internal/project';
import { createRuntime } from '@tollgate/runtime';
import type { HandlerContext, Runtime, RuntimeOptions } from '@tollgate/runtime';
import type { Infer, Schema } from '@tollgate/toolset';
import { parseOption } from '@tollgate/types/internal';
import { Calls } from './calls.ts';
import { guardAiSdk } from './frameworks/ai-sdk.ts';
import type { AiSdkCall } from './frameworks/ai-sdk.ts';
import { guardLangchain } from './frameworks/langchain.ts';
import type { LangChainConfig } from './frameworks/langchain.ts';
import { guardOpenaiAgents } from './frameworks/openai-agents.ts';
import { guardFunction } from './frameworks/plain-function.ts';
import type { CallOptions, WrapOptions } from './frameworks/plain-function.ts';
import { KnownTools } from './known-tools.ts';
import { checkScope, OwnOptions, scopeFrom } from './options.ts';
import type { GuardOptions, Scope, ScopeOption } from './options.ts';
import { Prompts } from './prompts.ts';

/** What a schema takes, which a transform or a default makes differ from what it gives. */
type Given<Input> = Input extends { '~standard': { types?: { input: infer Args } | undefined } }
  ? Args
  : Infer<Input>;

/** The `RunContext` of some OpenAI Agents tools. */
type RunContextOf<Tool> = Tool extends { invoke(context: infer Context, input: string): unknown }
  ? Context
  : never;

/** Puts other frameworks' tools behind the gate. Each wrapper gives copies, of the same types. */
export interface Guard {
  /** Takes people's answers, and gives proof. Close it when you are done. */
  readonly runtime: Runtime;

  aiSdk<Tools extends Readonly<Record<string, object>>>(
    tools: Tools,
    scope?: ScopeOption<AiSdkCall>,
  ): Tools;
  openaiAgents<Tools extends readonly object[] | []>(
    tools: Tools,
    scope?: ScopeOption<RunContextOf<Tools[number]>>,
  ): Tools;
  /** For LangChain and LangGraph. */
  langchain<Tools extends readonly object[] | []>(
    tools: Tools,
    scope?: ScopeOption<LangChainConfig>,
  ): Tools;

  /** The function that it gives rejects with the tool's own error, or else with a `GuardError`. */
  wrap<Input extends Schema, Result>(
    name: string,
    run: (args: Infer<Input>, call: HandlerContext) => Result,
    options: WrapOptions<Input> & { readonly input: Input },
  ): (args: Given<Input>, options?: CallOptions) => Promise<Awaited<Result>>;
  wrap<Args extends object, Result>(
    name: string,
    run: (args: Args, call: HandlerContext) => Result,
    options?: WrapOptions<never>,
  ): (args: Args, options?: CallOptions) => Promise<Awaited<Result>>;

  /**
   * Records that the prompt of the AI SDK or OpenAI Agents was refused, of which they tell no tool.
   * False if no request that was put to it is open.
   */
  deny(toolCallId: string, scope: Scope, reason?: string): Promise<boolean>;
}

/** A runtime on the journal in which the command line looks, when it is given in this folder. */
function runtimeInProject(options: RuntimeOptions): Runtime {
  const folder = claimOwnFolder({ cwd: process.cwd(), env: process.env });
  const journal = sqliteJournal(journalFile(folder));
  const origin = { project: projectIdAt(folder), ...options.origin };
  try {
    return createRuntime({ ...options, journal, origin });
  } catch (error) {
    void journal.close();
    throw error;
  }
}

/** Makes a gate for the tools of other frameworks. A fault in the options throws here, with its place. */
export function guard(options: GuardOptions = {}): Guard {
  parseOption(OwnOptions, options, 'options_invalid', []);
  const { overrides, waitMs, ...others } = options;
  const known = new KnownTools({ ...others, overrides });
  const forRuntime = { ...others, policy: known.policy };
  const runtime = options.journal ? createRuntime(forRuntime) : runtimeInProject(forRuntime);
  const gate = { known, calls: new Calls(runtime, waitMs), prompts: new Prompts(runtime) };
  return {
    runtime,
    aiSdk: (tools, scope = {}) => guardAiSdk(gate, tools, scopeFrom(scope)) as typeof tools,
    openaiAgents: (tools, scope = {}) =>
      guardOpenaiAgents(gate, tools, scopeFrom(scope)) as typeof tools,
    langchain: (tools, scope = {}) => guardLangchain(gate, tools, scopeFrom(scope)) as typeof tools,
    wrap: (name: string, run: (args: never, call: HandlerContext) => never, given = {}) =>
      guardFunction(gate, name, run, given),
    deny: async (toolCallId, scope, reason) =>
      gate.prompts.deny(checkScope(scope), toolCallId, reason),
  };
}
