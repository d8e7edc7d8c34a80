export { Catalog } from './catalog/catalog.ts';
export { defineEntry } from './catalog/entry.ts';
export type { CatalogEntry, EntryDefinition, ScriptCommands } from './catalog/entry.ts';
export { defineTool, toolFailure, toolResult } from './define-tool.ts';
export type { Tool, ToolDefinition, ToolReport } from './define-tool.ts';
export type { CallEnvironment } from './dispatch/context.ts';
export { Dispatcher } from './dispatch/dispatcher.ts';
export type { Dispatched } from './dispatch/dispatcher.ts';
export type {
  CallHistory,
  HandlerContext,
  MediaWriter,
  Reconciliation,
  ToolExecution,
  ToolHandler,
  WorkspaceService,
} from './dispatch/handler.ts';
export type { PreparedCall, Rejection } from './dispatch/prepared-call.ts';
export type { ToolPreview } from './dispatch/tool-preview.ts';
export type { Consent } from './gate/approval.ts';
export { defineCapability } from './gate/capability.ts';
export { Gate } from './gate/gate.ts';
export type { Lease } from './gate/lease.ts';
export type { Admission } from './gate/stateless-gate.ts';
export { compilePolicy } from './policy/policy.ts';
export type { Policy, PolicyFunction } from './policy/policy.ts';
export type { Rule, RuleExample, Ruling } from './policy/rule.ts';
export { runSchedule } from './schedule/scheduler.ts';
export type { Job } from './schedule/scheduler.ts';
export type { Infer, Schema } from './schema/schema.ts';
