export type { Automations, AutomationSummary } from './automations.ts';
export { createAutomations } from './create-automations.ts';
export type { AutomationDefinition, NodeDefinition } from './definition/definition.ts';
export type { Automation, GraphNode } from './definition/checked.ts';
export type { Grant, Revision } from './registry/state.ts';
export { isAutomationSession } from './registry/session-ids.ts';
export type { RunSummary, RunView, StepView } from './ledger/view.ts';
export type { AutomationOptions } from './setup/setup.ts';
