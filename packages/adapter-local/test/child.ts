// Prints how some uses of a workspace end for a user whom permissions bind.
import { localWorkspace } from '../src/index.ts';
import { operation } from './operation.ts';

if (process.getuid() === 0) process.setuid(65534);
const workspace = localWorkspace(process.argv[2]);
const outcomes = [];
for (const [method, { size = 0, ...request }] of JSON.parse(process.argv[3])) {
  const outcome = workspace[method](operation, { ...request, bytes: new Uint8Array(size) });
  outcomes.push(await outcome.catch(({ code, commit }) => `${code}, ${commit}`));
}
console.log(JSON.stringify(outcomes));
