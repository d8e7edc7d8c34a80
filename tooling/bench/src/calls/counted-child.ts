// Does each kind of work under strace, and prints what it asked of the journal. The lines that it
// writes also divide strace's log.
import { writeSync } from 'node:fs';
import type { Journal } from '@tollgate/ports';
import {
  automationRuns,
  bareCommits,
  CALLS,
  commitsOfACall,
  directCalls,
  newJournalIn,
} from './subjects.ts';
import type { Subject } from './subjects.ts';

const [scratch = '', ...stepCounts] = process.argv.slice(2);
const TIMES_A_CALL = 200;

let asked = { commits: 0, reads: 0, claims: 0 };

function countedJournal(): Journal {
  const journal = newJournalIn(scratch);
  const counted =
    <Args extends unknown[], Result>(kind: keyof typeof asked, work: (...args: Args) => Result) =>
    (...args: Args): Result => {
      asked[kind]++;
      return work(...args);
    };
  return {
    ...journal,
    read: counted('reads', journal.read.bind(journal)),
    list: counted('reads', journal.list.bind(journal)),
    send: counted('commits', journal.send.bind(journal)),
    async claim(sessionId, terms) {
      asked.claims++;
      const claim = await journal.claim(sessionId, terms);
      return {
        ...claim,
        inbox: counted('reads', claim.inbox.bind(claim)),
        append: counted('commits', claim.append.bind(claim)),
        deleteSession: counted('commits', claim.deleteSession.bind(claim)),
      };
    },
  };
}

async function count(name: string, subject: Subject, times: number): Promise<void> {
  asked = { commits: 0, reads: 0, claims: 0 };
  writeSync(1, 'begin\n');
  for (let done = 0; done < times; done++) await subject();
  writeSync(1, `${JSON.stringify({ name, times, ...asked })}\n`);
}

await count('Two bare commits', bareCommits(scratch, await commitsOfACall(scratch)), TIMES_A_CALL);
for (const [name, terms] of Object.entries(CALLS))
  await count(name, directCalls(countedJournal(), terms), TIMES_A_CALL);
for (const steps of stepCounts)
  await count(steps, await automationRuns(countedJournal(), Number(steps)), 1);
