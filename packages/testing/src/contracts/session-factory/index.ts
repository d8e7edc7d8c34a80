import type { ContractCase } from '../contract.ts';
import { workspaceContract } from '../workspace.ts';
import { leaseCases } from './leases.ts';
import { sessionCases } from './sessions.ts';
import { open, subjectOf } from './subject.ts';
import type { SessionFactoryMaker } from './subject.ts';

export type { SessionFactoryMaker } from './subject.ts';

/** What every `ExecutionSessionFactory` and its eight sessions must do, for any test runner. */
export const sessionFactoryContract: readonly ContractCase<SessionFactoryMaker>[] = [
  ...leaseCases,
  ...sessionCases,
  ...workspaceContract.map((workspaceCase) => ({
    name: `workspace: ${workspaceCase.name}`,
    async run(make: SessionFactoryMaker) {
      await workspaceCase.run((await open(await subjectOf(make))).workspace);
    },
  })),
];
