export type { ImageFacts, ImageMimeType } from './image/type.ts';
export { validateToolImage } from './image/validate.ts';
export type { ToolMediaExecution, ToolMediaWriter } from './store/execution.ts';
export type { ToolMediaOwner } from './store/reference.ts';
export type { ToolMediaSnapshot } from './store/snapshot.ts';
export { RequestToolMediaStore } from './store/store.ts';
