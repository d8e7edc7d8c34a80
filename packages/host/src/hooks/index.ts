// For Tollgate's own packages. Nothing here is public: any release may change it.
export { answerHook } from './answer.ts';
export { CLIENTS } from './clients.ts';
export type { ClientName } from './clients.ts';
export { isAfterwards, readEvent } from './event.ts';
export { OVERTIME_S, settingsFor } from './settings.ts';
