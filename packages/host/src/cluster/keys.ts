import { readFile } from 'node:fs/promises';
import { pathIn, settingFault } from '@tollgate/adapter-local/internal/config-file';
import { ed25519Signer } from '@tollgate/ports';
import type { Signer } from '@tollgate/ports';
import type { Configuration } from '../configuration/load.ts';
import type { Settings } from '../configuration/schema.ts';
import type { Surroundings } from '../options.ts';

const PEM_BLOCK = /-----BEGIN ([A-Z ]+)-----([^-]+)-----END \1-----/g;

/** The private keys that the settings name, which no tool may read. */
export function privateKeyFiles(configuration: Configuration): string[] {
  const { journal, engine } = configuration.settings;
  const paths = [journal?.signingKeyFile, engine?.certificates?.keyFile];
  return paths.flatMap((path) => (path === undefined ? [] : pathIn(configuration, path)));
}

/** The text of the file that the setting at `place` names. The name may be a pasted key, so no error holds it. */
export async function readPem(
  configuration: Configuration,
  path: string,
  place: readonly string[],
): Promise<string> {
  try {
    return new TextDecoder().decode(await readFile(pathIn(configuration, path)));
  } catch (error) {
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw settingFault(place, `the file cannot be read (${code}); give the path of a PEM file.`);
  }
}

/** A variable's line breaks often arrive as spaces, or as a backslash and an n. */
function pemsIn(text: string): string[] {
  return [...text.replace(/\\[rn]/g, ' ').matchAll(PEM_BLOCK)].map(
    ([, label = '', body = '']) =>
      `-----BEGIN ${label}-----\n${body.replace(/\s/g, '')}\n-----END ${label}-----\n`,
  );
}

function signerFrom(text: string, place: readonly string[]): Signer {
  const pems = pemsIn(text);
  const [privateKey = '', ...others] = pems.filter((pem) => pem.includes('PRIVATE KEY'));
  if (others.length > 0) {
    throw settingFault(place, 'there are several private keys; give the others as public keys.');
  }
  try {
    const publicKeys = pems.filter((pem) => pem !== privateKey);
    return ed25519Signer(privateKey, publicKeys);
  } catch {
    const problem =
      'it must hold an Ed25519 private key as PEM; make one with `openssl genpkey -algorithm ed25519`.';
    throw settingFault(place, problem);
  }
}

/** The signer that every process on a shared journal has. */
export async function sharedSigner(
  configuration: Configuration,
  { signingKeyFile, signingKeyEnv }: NonNullable<Settings['journal']>,
  { env }: Surroundings,
): Promise<Signer> {
  if (signingKeyFile !== undefined && signingKeyEnv === undefined) {
    const place = ['journal', 'signingKeyFile'];
    return signerFrom(await readPem(configuration, signingKeyFile, place), place);
  }
  if (signingKeyEnv !== undefined && signingKeyFile === undefined) {
    const place = ['journal', 'signingKeyEnv'];
    const text = env[signingKeyEnv];
    if (text) return signerFrom(text, place);
    throw settingFault(place, `set the environment variable ${signingKeyEnv}, which is empty.`);
  }
  throw settingFault(['journal'], 'give either signingKeyFile or signingKeyEnv.');
}
