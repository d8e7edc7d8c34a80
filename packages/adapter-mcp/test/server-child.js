// Plain JavaScript, since tests start it often and a TypeScript loader would be most of the cost.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { answer, wireOf } from './fake-server.js';

const [planFile, manner] = process.argv.slice(2);

if (manner === 'stubborn') {
  const linger = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 120_000)';
  const pids = [false, true].map(
    (detached) => spawn(process.execPath, ['-e', linger], { detached, stdio: 'ignore' }).pid,
  );
  writeFileSync(`${planFile}.pids`, JSON.stringify([process.pid, process.ppid, ...pids]));
}
if (manner === 'stubborn' || manner === 'deaf') {
  process.on('SIGTERM', () => {});
  setTimeout(() => process.exit(), 120_000);
}

process.stdout.write('Listening on standard input\r\n{"level":"info"}\n\n');
for await (const line of createInterface({ input: process.stdin })) {
  const reply = answer(planFile, JSON.parse(line), () => process.exit(7));
  if (reply) process.stdout.write(`${wireOf(reply)}\r\n`);
}
