import type { Capability } from '@tollgate/ports';
import type { CatalogEntry, Policy, Tool } from '@tollgate/toolset';
import { compilePredicate, compileSchema, receivedSchema } from '@tollgate/toolset/internal';
import type { Json, JsonObject } from '@tollgate/types';
import { messageOf, OptionError } from '@tollgate/types/internal';
import type { AgentStep, Automation, Binding, Step, ToolStep } from './checked.ts';
import { stepsOf } from './nodes.ts';

export const INVALID = 'automation_invalid';

export type Place = readonly PropertyKey[];

/** What a definition is checked against. */
export interface Equipment {
  readonly tools: ReadonlyMap<string, Tool>;
  readonly capability: Capability;
  /** The runtime's policy, in which a grant has taken the place of asking by default. */
  readonly policy: Policy;
  readonly now: () => number;
}

interface Surroundings {
  readonly setup: Equipment;
  readonly automation: Automation;
  readonly earlier: readonly Step[];
  readonly place: Place;
}

/** An acceptance check, ready to judge a result. Given schemas, it is first held against them. */
export const compileCheck = (
  source: string,
  schemas: Record<'result' | 'inputs', JsonObject> = { result: {}, inputs: {} },
): ((values: { result: Json; inputs: Json }) => boolean) => compilePredicate(source, schemas);

function usableTool(
  { tools, policy, capability }: Equipment,
  name: string,
  at: Place,
): CatalogEntry {
  const refuse = (why: string): OptionError =>
    new OptionError(INVALID, at, `${JSON.stringify(name)} ${why}.`);
  const entry = tools.get(name)?.entry;
  if (!entry) throw refuse(`is not a tool (there are: ${[...tools.keys()].join(', ') || 'none'})`);
  const { effect, risk } = entry;
  if (effect === 'interact' || risk === 'critical')
    throw refuse('needs a person, and an automation asks nobody');
  const isListed = capability.tools.includes('*') || capability.tools.includes(name);
  if (!isListed || !capability.effects.includes(effect))
    throw refuse("is outside the main agent's capabilities");
  if (!policy.couldGrant({ tool: name, effect, risk, agent: 'main' }))
    throw refuse('is always denied by the policy');
  return entry;
}

function bindingFault({ automation, earlier }: Surroundings, binding: Binding): string | undefined {
  const name = binding.input ?? binding.attachment;
  if (name !== undefined) {
    const input = Object.hasOwn(automation.inputs, name) ? automation.inputs[name] : undefined;
    if (!input) return `"${name}" is not declared under inputs.`;
    const source = input.type === 'attachment' ? 'attachment' : 'input';
    return binding[source] ? undefined : `bind it as { ${source}: ${name} }.`;
  }
  const { node, pointer } = binding;
  if (node === undefined) return undefined;
  const source = earlier.find(({ id }) => id === node);
  if (source) {
    const isIntoText = Boolean(pointer) && source.result.type === 'text';
    return isIntoText ? `"${node}" gives text, so a pointer leads nowhere.` : undefined;
  }
  return stepsOf(automation.body).some(({ id }) => id === node)
    ? `"${node}" has not finished when this step starts; bind only to earlier steps.`
    : `there is no step "${node}".`;
}

async function checkToolStep({ setup, place }: Surroundings, step: ToolStep): Promise<void> {
  const { schema } = usableTool(setup, step.tool, [...place, 'tool']);
  const { required } = schema.jsonSchema;
  const at = [...place, 'inputs'];
  const names = Object.keys(step.inputs);
  const known = Object.entries(step.inputs).map(([name, { value }]) => [name, value] as const);
  const [stray] = schema.unnamedIn(Object.fromEntries(known));
  if (stray)
    throw new OptionError(INVALID, [...at, ...stray], `${step.tool} takes no such argument.`);
  const missing = [required ?? []].flat().find((name) => !names.includes(name as string));
  if (missing !== undefined)
    throw new OptionError(INVALID, at, `${step.tool} needs ${JSON.stringify(missing)}.`);

  const literals = known.flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value] as const],
  );
  if (literals.length < names.length) return;
  const checked = await schema.check(Object.fromEntries(literals));
  if ('problem' in checked) throw new OptionError(INVALID, at, `${checked.problem}.`);
}

async function checkAgentStep({ setup, place }: Surroundings, step: AgentStep): Promise<void> {
  for (const name of Object.keys(step.tools)) usableTool(setup, name, [...place, 'tools', name]);
  if (step.result.type === 'text') return;
  const at = [...place, 'result'];
  const fault = await compileSchema(receivedSchema(step.result.schema, 'stored')).fault();
  if (fault !== undefined) throw new OptionError(INVALID, [...at, 'schema'], `${fault}.`);
  const properties = Object.fromEntries(Object.keys(step.inputs).map((name) => [name, true]));
  const inputs = { type: 'object', properties, additionalProperties: false };
  for (const [index, check] of step.result.checks.entries()) {
    try {
      compileCheck(check, { result: step.result.schema, inputs });
    } catch (error) {
      const problem = `is not a CEL condition over result and inputs (${messageOf(error)}).`;
      throw new OptionError(INVALID, [...at, 'checks', index], problem);
    }
  }
}

/** Checks a step's tools, bindings and result. */
export async function checkStep(surroundings: Surroundings, step: Step): Promise<void> {
  if (step.type === 'tool') await checkToolStep(surroundings, step);
  else await checkAgentStep(surroundings, step);
  for (const [name, binding] of Object.entries(step.inputs)) {
    const problem = bindingFault(surroundings, binding);
    if (problem) throw new OptionError(INVALID, [...surroundings.place, 'inputs', name], problem);
  }
}
