export type { Script, ScriptedResponse, ScriptStep } from './model/script.ts';
export { type ScriptedModel, scriptedModel } from './model/scripted-model.ts';
export { type ScriptedModelServer, scriptedModelServer } from './model/scripted-server.ts';
export type { ContractCase } from './contracts/contract.ts';
export { journalContract } from './contracts/journal/index.ts';
export { sessionFactoryContract } from './contracts/session-factory/index.ts';
export type {
  SessionFactoryMaker,
  SessionFactorySubject,
} from './contracts/session-factory/index.ts';
export { workspaceContract } from './contracts/workspace.ts';
export { crashAtEveryPoint, type CrashOutcome, type CrashTest } from './faults/crash-points.ts';
export { type FaultyJournal, faultyJournal } from './faults/faulty-journal.ts';
export type { Fault, JournalWrite } from './faults/write.ts';
