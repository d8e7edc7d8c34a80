export { Catalog } from './catalog/catalog.ts';
export { defineEntry } from './catalog/entry.ts';
export type { CatalogEntry } from './catalog/entry.ts';
export { defineTool, toolFailure, toolResult } from './define-tool.ts';
export type { Tool, ToolDefinition, ToolReport } from './define-tool.ts';
export type { CallEnvironment } from './dispatch/context.ts';
export { Dispatcher } from './dispatch/dispatcher.ts';
export type { Dispatched } from './dispatch/dispatcher.ts';
export type {
  HandlerContext,
  Reconciliation,
  ToolExecution,
  ToolHandler,
  ToolProgress,
} from './dispatch/handler.ts';
export type { PreparedCall } from './dispatch/prepared-call.ts';
export type { ToolPreview } from './dispatch/tool-preview.ts';
export type { Consent } from './gate/approval.ts';
export { defineCapability } from './gate/capability.ts';
export { Gate } from './gate/gate.ts';
export type { Admission } from './gate/stateless-gate.ts';
export type { Limit } from './policy/limit.ts';
export type { PolicyFacts } from './policy/memory.ts';
export { compilePolicy } from './policy/policy.ts';
export type { Policy } from './policy/policy.ts';
export type { PolicyFunction } from './policy/rulings.ts';
export type { Rule, Ruling } from './policy/rule.ts';
export type { Infer, Schema } from './schema/schema.ts';
