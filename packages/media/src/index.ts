export { validateToolImage } from './image/validate.ts';
export type { ToolMediaSnapshot } from './store/snapshot.ts';
export { RequestToolMediaStore } from './store/store.ts';
