import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { TollgateError } from '@tollgate/types';
import { compose } from '../compose.ts';
import { nameConfiguration, NO_CONFIGURATION } from '../configuration/load.ts';
import { configurationSchema } from '../configuration/schema.ts';
import { CONFIGURATION_NAME, configurationNameIn } from '../configuration/search.ts';
import { isComplete, noModel } from '../models/main-model.ts';
import type { HostOptions } from '../options.ts';
import { MODEL_CHOICES, SCHEMA_NAME, template } from './template.ts';

async function modelLines(options: HostOptions): Promise<string> {
  const { baseUrl, model: name, cwd } = options;
  if (baseUrl === undefined && name === undefined) return MODEL_CHOICES;
  if (!isComplete({ baseUrl, name })) throw noModel({ baseUrl, name });
  // What would be refused on the first run is refused now, before it is written down.
  const plan = { configuration: NO_CONFIGURATION, options, folder: cwd, willRun: false };
  await (await compose(plan)).close();
  const { stringify } = await import('yaml');
  return stringify({ model: baseUrl === undefined ? name : { baseUrl, name } }).trimEnd();
}

/** Writes a commented `tollgate.yaml` and its JSON Schema in `cwd`. It replaces no configuration. */
export async function initConfiguration(
  options: HostOptions,
): Promise<{ readonly file: string; readonly schema: string }> {
  const { cwd } = options;
  const existing = configurationNameIn(cwd);
  if (existing !== undefined) {
    const message =
      existing === CONFIGURATION_NAME
        ? `There is a ${CONFIGURATION_NAME} here already; edit it, or move it away first.`
        : `Rename ${existing} to ${CONFIGURATION_NAME}, or move it away first.`;
    throw new TollgateError('configuration_invalid', message);
  }
  const text = template(await modelLines(options));
  const [file, schema] = [join(cwd, CONFIGURATION_NAME), join(cwd, SCHEMA_NAME)];
  await writeFile(schema, `${JSON.stringify(await configurationSchema(), undefined, 2)}\n`);
  await writeFile(file, text, { flag: 'wx' });
  nameConfiguration(options);
  return { file, schema };
}
