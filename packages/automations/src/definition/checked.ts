import type { Json, JsonObject } from '@tollgate/types';
import type { AutomationDefinition, InputDefinition } from './definition.ts';

/** Where a step's input comes from. It has exactly one of the first four keys. */
export interface Binding {
  readonly value?: Json;
  readonly input?: string;
  readonly attachment?: string;
  readonly node?: string;
  readonly pointer?: string;
  readonly default?: Json;
}

interface StepBase {
  readonly id: string;
  readonly inputs: Readonly<Record<string, Binding>>;
  readonly onFailure: 'stop' | 'skip';
}

/** One call, whose arguments are its inputs. */
export interface ToolStep extends StepBase {
  readonly type: 'tool';
  readonly tool: string;
  readonly result: { readonly type: 'text' | 'json' };
}

/** One task for the model. */
export interface AgentStep extends StepBase {
  readonly type: 'agent';
  readonly role: string;
  readonly prompt: string;
  readonly tools: Readonly<Record<string, 'available' | 'required'>>;
  readonly result:
    | { readonly type: 'text' }
    | { readonly type: 'json'; readonly schema: JsonObject; readonly checks: readonly string[] };
}

/** A node that does work. */
export type Step = ToolStep | AgentStep;

/** A checked node, with its defaults filled in. */
export type GraphNode =
  | Step
  | ({ readonly onFailure: 'stop' | 'skip' } & (
      | { readonly type: 'sequence'; readonly nodes: readonly GraphNode[] }
      | { readonly type: 'parallel'; readonly branches: readonly GraphNode[] }
    ));

/** When an automation runs by itself. */
export interface Schedule {
  readonly cron: string;
  readonly timeZone: string;
}

/** A checked definition, with its defaults filled in. It is plain JSON. */
export interface Automation {
  readonly name: string;
  readonly objective: string;
  readonly trigger: 'manual' | Schedule;
  readonly inputs: Readonly<Record<string, InputDefinition>>;
  readonly limits: Required<NonNullable<AutomationDefinition['limits']>>;
  readonly capabilities: NonNullable<AutomationDefinition['capabilities']>;
  readonly body: GraphNode;
}
