import type { Capability, ModelSession } from '@tollgate/ports';
import {
  Catalog,
  defineCapability,
  defineTool,
  Dispatcher,
  toolFailure,
  toolResult,
} from '@tollgate/toolset';
import type { Tool } from '@tollgate/toolset';
import { fit, RECALL_TOOL, Suspension } from '@tollgate/toolset/internal';
import type { Credential } from '@tollgate/types';
import { OptionError, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import { LimitsOption } from './limits.ts';
import type { Limits } from './limits.ts';

/** The name of the agent that takes requests. */
export const MAIN_AGENT = 'main';

export const DELEGATE_TOOL = 'delegate';

export const NO_MODEL_MESSAGE = 'No model is set: pass `model` to createRuntime.';

/** What an agent is made of. */
export interface AgentOptions {
  readonly model?: ModelSession;
  readonly instructions?: string;
  readonly tools?: readonly Tool[];
  /** The most that the agent may ever do. What is left out is not restricted. */
  readonly capabilities?: Partial<Capability>;
  readonly limits?: Limits;
  /** `extract` is for models with no tool calling: a second call turns their prose into calls. */
  readonly toolCalling?: 'native' | 'extract';
}

/** An agent to delegate to. Its model, tools and limits default to the main agent's. */
export interface SubagentOptions extends AgentOptions {
  /** Tells other agents what it is for. */
  readonly description?: string;
}

export interface Agent {
  readonly name: string;
  readonly model: ModelSession | undefined;
  readonly instructions: string;
  readonly dispatcher: Dispatcher;
  readonly capability: Capability;
  readonly limits: Readonly<z.output<typeof LimitsOption>>;
  readonly toolCalling: 'native' | 'extract';
}

function objectWith(members: readonly string[], problem: string): z.ZodType {
  const fits = (value: unknown): boolean =>
    typeof value === 'object' && value !== null && members.every((name) => name in value);
  return z.custom(fits, problem);
}

/** The shape only: limits and capabilities are checked where they are resolved. */
export const AgentOption = z.strictObject({
  model: objectWith(['generate'], 'must be a model, such as openaiCompatible(…)').optional(),
  instructions: z.string().optional(),
  tools: z.array(objectWith(['entry', 'handler'], 'must be made by defineTool')).optional(),
  capabilities: z.unknown().optional(),
  limits: z.looseObject({}).optional(),
  toolCalling: z.enum(['native', 'extract']).optional(),
});

const SubagentsOption = z.record(
  z.string(),
  AgentOption.extend({ description: z.string().optional() }),
);

/** Pages through a result that was too long to show. A model is offered it once there is one. */
const recallTool = defineTool({
  name: RECALL_TOOL,
  description: 'Read on in an earlier result that was shortened. It does not run the call again.',
  input: z.strictObject({
    id: z.string().describe('From the note on that result'),
    offset: z.int().min(0).optional().describe('The first character to read, counted from 0'),
  }),
  effect: 'read',
  origin: 'builtin',
  footprint: () => ({}),
  async execute({ id, offset = 0 }, { history }) {
    const whole = await history?.wholeResult(id);
    if (whole === undefined) {
      const problem = 'No shortened result has that id. Copy the id from the note on the result.';
      return toolFailure(problem, { code: 'result_not_found' });
    }
    if (offset >= whole.length) {
      const problem = `The result has only ${whole.length} characters. Use a smaller offset.`;
      return toolFailure(problem, { code: 'offset_past_end' });
    }
    const page = fit(whole.slice(offset));
    const next = offset + page.length;
    const rest = next < whole.length ? `Continue with offset=${next}.` : 'That is the end.';
    return toolResult(page, {
      followUp: `These are characters ${offset} to ${next} of ${whole.length}. ${rest}`,
    });
  },
});

function delegateTool(subagents: readonly (readonly [string, SubagentOptions])[]): Tool {
  const roster = subagents.map(
    ([name, { description }]) => `- ${name}${description ? `: ${description}` : ''}`,
  );
  return defineTool({
    name: DELEGATE_TOOL,
    description: `Hand a task to another agent, and get its answer. It sees only the task, so say all that it needs.\n${roster.join('\n')}`,
    input: z.strictObject({
      agent: z.enum(subagents.map(([name]) => name)),
      task: z.string().trim().min(1),
    }),
    effect: 'delegate',
    origin: 'builtin',
    // The intent names the child. The runtime runs it from there, the same way as after a crash.
    execute() {
      throw new Suspension();
    },
  });
}

/** The main agent and the subagents, by name. */
export function resolveAgents(
  main: AgentOptions,
  named: Readonly<Record<string, SubagentOptions>> = {},
  secrets?: readonly (string | Credential | undefined)[],
): ReadonlyMap<string, Agent> {
  parseOption(SubagentsOption, named, 'options_invalid', ['agents']);
  const subagents = Object.entries(named);
  const [misnamed] =
    subagents.find(([name]) => name === MAIN_AGENT || !/^[\w-]{1,64}$/.test(name)) ?? [];
  if (misnamed !== undefined) {
    const problem = `name it with letters, digits, "_" and "-", and not "${MAIN_AGENT}".`;
    throw new OptionError('options_invalid', ['agents', misnamed], problem);
  }
  const builtIn = subagents.length > 0 ? [delegateTool(subagents)] : [];

  function resolve(name: string, options: AgentOptions, place: readonly string[]): Agent {
    const given = [...(options.tools ?? main.tools ?? []), ...builtIn];
    const tools = given.length > 0 ? [...given, recallTool] : [];
    const catalog = new Catalog(tools.map(({ entry }) => entry));
    const handlers = tools.map(({ entry, handler }) => [entry.name, handler] as const);
    const limits = { ...main.limits, ...options.limits };
    return {
      name,
      model: options.model ?? main.model,
      instructions: (options.instructions ?? '').toWellFormed(),
      dispatcher: new Dispatcher(catalog, handlers, { secrets }),
      capability: defineCapability(options.capabilities, [...place, 'capabilities']),
      limits: parseOption(LimitsOption, limits, 'options_invalid', [...place, 'limits']),
      toolCalling:
        options.toolCalling ?? (options.model ? undefined : main.toolCalling) ?? 'native',
    };
  }
  const agents = new Map([[MAIN_AGENT, resolve(MAIN_AGENT, main, [])]]);
  for (const [name, options] of subagents)
    agents.set(name, resolve(name, options, ['agents', name]));
  return agents;
}
