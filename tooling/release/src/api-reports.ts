// Compares each public entry point's declarations with its report under api/. `--write` updates them.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
} from '@microsoft/api-extractor';
import { publishedPackages, ROOT } from './packages.ts';

const REPORTS = join(import.meta.dirname, '../api');
const NAMES_INTERNAL = /'@tollgate\/[\w-]+\/internal['/]/;
const SILENT = { default: { logLevel: ExtractorLogLevel.None } };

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

const entries = publishedPackages().flatMap(({ folder, shortName, declarations }) =>
  declarations
    .filter(([subpath]) => !subpath.startsWith('./internal'))
    .map(([subpath, file]) => {
      const name = join(shortName, subpath).replaceAll('/', '-');
      return { name, file, config: configOf(folder, file, name) };
    }),
);

try {
  mkdirSync(REPORTS, { recursive: true });
  const localBuild = process.argv.includes('--write');
  const additionalEntryPoints = entries.map(({ file }) => file);
  let compilerState: CompilerState | undefined;
  for (const { name, config } of entries) {
    compilerState ??= CompilerState.create(config, { additionalEntryPoints });
    const { apiReportChanged } = Extractor.invoke(config, {
      localBuild,
      compilerState,
      messageCallback: (message) => void (message.handled = true),
    });
    if (NAMES_INTERNAL.test(readFileSync(join(scratch, `${name}.api.md`), 'utf8'))) {
      console.error(`The API of ${name} names a type from an internal entry point.`);
      process.exitCode = 1;
    }
    if (localBuild || !apiReportChanged) continue;
    console.error(`The API of ${name} has changed. If that is meant, run: pnpm api --write`);
    process.exitCode = 1;
  }
  console.log(`${localBuild ? 'Wrote' : 'Checked'} ${entries.length} API reports.`);
} finally {
  rmSync(scratch, { recursive: true });
}
