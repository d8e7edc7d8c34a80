import { parse, stringify } from 'yaml';
import { edit } from '../src/upgrade.ts';
import { stepsOf } from './promises.ts';
import { commandOf, newUser, serve, today } from './versions.ts';

/** The file that a YAML block names in its first line, such as `gateway.yaml`. */
export const fileNamedBy = (code) => /^# (\S+\.yaml)\n/.exec(code)?.[1];

/** A secret for each environment variable that a text names. */
export const secretsFor = (text) =>
  Object.fromEntries(
    (text.match(/\b[A-Z]+(_[A-Z]+)+\b/g) ?? []).map((name) => [name, name.padEnd(40, '0')]),
  );

/** A file in each folder that a text names, so that the folder exists. */
export const foldersFor = (text) =>
  Object.fromEntries(
    (text.match(/(?<=[ [])[.~]\/[\w./]+/g) ?? []).map((path) => [
      `${path.replace('~', '..')}/notes.md`,
      'Notes\n',
    ]),
  );

/** The release's sample that starts so, as a user of a version would have it. */
export function sampleOf(version, release, start) {
  const { page, line, code } = release.blocks.find((block) => block.code.startsWith(start));
  const steps = version === today ? stepsOf(release, 'file') : [];
  return steps.filter(({ subject }) => subject === `${page}:${line}`).reduce(edit, { code }).code;
}

/** A gateway's file, on a free port and with the scripted model as its provider. */
export function localGateway(sample, model) {
  const settings = parse(sample.replace(/(?<=baseUrl: )[^\s,]+/g, model.baseUrl));
  return stringify({ ...settings, listen: { port: 0 } });
}

/** Starts a version's gateway on a sample, with the folders and secrets that it names. */
export async function startGateway(version, sample, model) {
  const files = { ...foldersFor(sample), 'gateway.yaml': localGateway(sample, model) };
  const user = newUser(version, { files, env: secretsFor(sample) });
  return { user, ...(await serve(user, process.execPath, [commandOf(version), 'gateway'])) };
}
