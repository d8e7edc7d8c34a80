export type { Script, ScriptedResponse } from './model/script.ts';
export { type ScriptedModel, scriptedModel } from './model/scripted-model.ts';
export { type ScriptedModelServer, scriptedModelServer } from './model/scripted-server.ts';
export { journalContract } from './contracts/journal/index.ts';
export { sessionFactoryContract } from './contracts/session-factory/index.ts';
export { workspaceContract } from './contracts/workspace.ts';
export { crashAtEveryPoint } from './faults/crash-points.ts';
export { type FaultyJournal, faultyJournal } from './faults/faulty-journal.ts';
export type { Fault, JournalWrite } from './faults/write.ts';
