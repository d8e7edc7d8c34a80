// What `tollgate proxy` adds to a call, over a proxy that only forwards. It needs strace.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { bareCommits, commitsOfACall, directCalls, newJournalIn } from '../calls/subjects.ts';
import type { Subject } from '../calls/subjects.ts';
import { judge, median } from '../workload.ts';

const ROUNDS = Number(process.env.ROUNDS ?? 15);
const WARM_UP_ROUNDS = Math.floor(ROUNDS / 3);
const CALLS_A_ROUND = 200;
const TARGET = { syncs: 2, addedMs: 1.5 };

const CLI = join(import.meta.dirname, '../../../../apps/cli/dist/bin.js');
const CHILD = [process.execPath, ...process.execArgv, join(import.meta.dirname, 'child.ts')];

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
const clients: Client[] = [];

/** Each has a project of its own. */
function tollgateProxy(): string[] {
  const folder = mkdtempSync(join(scratch, 'project-'));
  const [command, ...args] = CHILD;
  const settings = {
    mcpServers: { shop: { command, args } },
    policy: [{ tool: 'shop__pay', decision: 'allow' }],
  };
  const file = join(folder, 'tollgate.yaml');
  writeFileSync(file, JSON.stringify(settings));
  return [process.execPath, CLI, 'proxy', '--config', file, '--data-dir', join(folder, 'data')];
}

async function callsThrough(
  [command = '', ...args]: readonly string[],
  name: string,
): Promise<Subject> {
  const client = new Client({ name: 'bench', version: '1' });
  clients.push(client);
  await client.connect(new StdioClientTransport({ command, args }));
  let invoice = 0;
  return async () => {
    const { isError } = await client.callTool({
      name,
      arguments: { invoice: String(++invoice), amount: 20 },
    });
    if (isError) throw new Error('A call did not act.');
  };
}

async function msOfRound(subject: Subject): Promise<number> {
  const startedAt = performance.now();
  for (let done = 0; done < CALLS_A_ROUND; done++) await subject();
  return (performance.now() - startedAt) / CALLS_A_ROUND;
}

/** The system calls themselves, so with those of SQLite's checkpoints. */
async function syncsACall(): Promise<number> {
  const log = join(scratch, 'strace.log');
  const strace = ['strace', '-f', '--seccomp-bpf', '-e', 'trace=fsync,fdatasync', '-o', log];
  const subject = await callsThrough([...strace, ...tollgateProxy()], 'shop__pay');
  const count = (): number => readFileSync(log, 'utf8').match(/ f(data)?sync\(/g)?.length ?? 0;
  await subject();
  const before = count();
  await msOfRound(subject);
  return (count() - before) / CALLS_A_ROUND;
}

try {
  const syncs = await syncsACall();
  const subjects = Object.entries({
    'No proxy': await callsThrough(CHILD, 'pay'),
    'A plain proxy': await callsThrough([...CHILD, ...CHILD], 'pay'),
    'tollgate proxy': await callsThrough(tollgateProxy(), 'shop__pay'),
    'runtime.call alone': directCalls(newJournalIn(scratch), () => ({
      series: 'bench',
      deliver: () => undefined,
    })),
    'Two bare commits': bareCommits(scratch, await commitsOfACall(scratch)),
  });
  // The subjects take turns, so that a change in the machine's speed falls on all of them.
  const rounds: number[][] = [];
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    const times = [];
    for (const [, subject] of subjects) times.push(await msOfRound(subject));
    if (round >= 0) rounds.push(times);
  }
  for (const [index, [name]] of subjects.entries())
    console.log(
      `${name}: ${median(rounds.map((times) => times[index] ?? NaN)).toFixed(2)} ms a call`,
    );

  const addedMs = median(rounds.map(([, plain = NaN, ours = NaN]) => ours - plain));
  console.log(`It adds ${syncs.toFixed(2)} syncs and ${addedMs.toFixed(2)} ms to a call.`);
  judge(`at most ${TARGET.syncs} syncs`, Math.round(syncs) === TARGET.syncs);
  judge(`at most ${TARGET.addedMs} ms`, addedMs <= TARGET.addedMs);
} finally {
  await Promise.all(clients.map((client) => client.close()));
  rmSync(scratch, { recursive: true });
}
