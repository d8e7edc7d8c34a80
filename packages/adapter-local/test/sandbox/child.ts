// Runs a script in the sandbox, as an ordinary user, and prints its output.
import { localWorkspace } from '../../src/index.ts';
import { operation } from '../operation.ts';

if (process.getuid() === 0) {
  process.setgid(65534);
  process.setuid(65534);
}
const [root, script] = process.argv.slice(2);
const workspace = localWorkspace(root, { readOnly: [`${root}/conf/tollgate.yaml`] });
const invocation = { command: 'sh', args: ['-c', script], maxOutputBytes: 1000 };
const capability = { readPaths: ['.'], writePaths: ['.'], hosts: [] };
process.stdout.write((await workspace.execute(operation, invocation, capability)).output);
