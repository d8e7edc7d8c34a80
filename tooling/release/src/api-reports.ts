// Compares each public entry point's declarations with its report under api/. `--write` updates them.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
} from '@microsoft/api-extractor';
import { publicEntries, REPORTS } from './exports.ts';
import { publishedPackages, ROOT } from './packages.ts';

const NAMES_INTERNAL = /'@tollgate\/[\w-]+\/internal['/]/;
const SILENT = { default: { logLevel: ExtractorLogLevel.None } };

/** A schema's own type only repeats, in zod's terms, the type of the same name that follows it. */
const SCHEMA =
  /^((?:export )?const (\w+): z\.\w+)<.*\n(?:.+\n)+(?=\n\/\/ @.*\n(?:export )?type \2 = \{)/gm;

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-api-'));

function configOf(folder: string, declarationFile: string, reportName: string): ExtractorConfig {
  const compilerOptions = {
    module: 'nodenext',
    target: 'es2023',
    strict: true,
    skipLibCheck: true,
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
  };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: declarationFile,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [declarationFile] } },
      apiReport: {
        enabled: true,
        reportFileName: reportName,
        reportFolder: REPORTS,
        reportTempFolder: scratch,
        // A type that is not exported by name is still a part of the promise.
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: SILENT, tsdocMessageReporting: SILENT },
    },
  });
}

const entries = publishedPackages().flatMap((published) =>
  publicEntries(published).map(({ name, file }) => ({
    name,
    file,
    config: configOf(published.folder, file, name),
  })),
);

try {
  mkdirSync(REPORTS, { recursive: true });
  const isWriting = process.argv.includes('--write');
  const additionalEntryPoints = entries.map(({ file }) => file);
  let compilerState: CompilerState | undefined;
  for (const { name, config } of entries) {
    compilerState ??= CompilerState.create(config, { additionalEntryPoints });
    Extractor.invoke(config, {
      compilerState,
      messageCallback: (message) => void (message.handled = true),
    });
    const whole = readFileSync(join(scratch, `${name}.api.md`), 'utf8');
    if (NAMES_INTERNAL.test(whole)) {
      console.error(`The API of ${name} names a type from an internal entry point.`);
      process.exitCode = 1;
    }
    const report = whole.replace(SCHEMA, '$1;\n');
    const file = join(REPORTS, `${name}.api.md`);
    if (isWriting) writeFileSync(file, report);
    if (existsSync(file) && readFileSync(file, 'utf8') === report) continue;
    console.error(`The API of ${name} has changed. If that is meant, run: pnpm api --write`);
    process.exitCode = 1;
  }
  console.log(`${isWriting ? 'Wrote' : 'Checked'} ${entries.length} API reports.`);
} finally {
  rmSync(scratch, { recursive: true });
}
