import { execFileSync } from 'node:child_process';
import { commandOf } from '../versions.ts';

/** What the help of a command, such as `tollgate policy check`, says that it takes. */
export function helpOf(version, name) {
  const args = [commandOf(version), ...name.split(' ').slice(1), '--help'];
  const text = execFileSync(process.execPath, args, { encoding: 'utf8' }).split('\nExamples:')[0];
  // A command that is unknown gets the help of its parent.
  const usage = RegExp(`^Usage: ${name} \\[options\\](.*)`).exec(text);
  if (!usage) throw new Error(`${version.name} has no command "${name}".`);
  const flags = [...text.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)( <)?/gm)];
  return {
    name,
    operands: usage[1].split(' ').filter(Boolean),
    flags: flags.map(([, flag, takesValue]) => (takesValue ? `${flag} VALUE` : flag)),
    children: [...text.matchAll(/^ {2}([a-z][\w-]*) {2}/gm)].map(([, child]) => child),
  };
}

/** Every command that a version's help lists, with its help. */
export function commandsOf(version, name = 'tollgate') {
  const help = helpOf(version, name);
  const children = help.children.filter((child) => child !== 'help');
  return [help, ...children.flatMap((child) => commandsOf(version, `${name} ${child}`))];
}
