import { readFile } from 'node:fs/promises';
import { pathIn, settingFault } from '@tollgate/adapter-local/internal/config-file';
import { ed25519Signer } from '@tollgate/ports';
import type { Signer } from '@tollgate/ports';
import { keysIn, trustedKeyOf } from '@tollgate/ports/internal';
import type { Configuration } from '../configuration/load.ts';
import type { Settings } from '../configuration/schema.ts';
import type { Surroundings } from '../options.ts';

const REVOCATION_EDGE = /(BEGIN|END) TOLLGATE REVOKED/g;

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

function signerFrom(text: string, place: readonly string[]): Signer {
  const pems = keysIn(text);
  const [privateKey = '', ...others] = pems.filter((pem) => pem.includes('PRIVATE KEY'));
  if (others.length > 0) {
    throw settingFault(place, 'there are several private keys; give the others as public keys.');
  }
  function orFault<Value>(read: () => Value, problem: string): Value {
    try {
      return read();
    } catch {
      throw settingFault(place, problem);
    }
  }
  orFault(
    () => ed25519Signer(privateKey),
    'it must hold an Ed25519 private key as PEM; make one with `openssl genpkey -algorithm ed25519`.',
  );
  // A revocation that was pasted in part must not be passed over, and leave its key trusted.
  const damaged = 'a public or revoked key in it is damaged, or is not Ed25519; paste it again.';
  if (text.match(REVOCATION_EDGE)?.length !== pems.join('').match(REVOCATION_EDGE)?.length)
    throw settingFault(place, damaged);
  orFault(() => pems.map(trustedKeyOf), damaged);
  return orFault(
    () => ed25519Signer(privateKey, pems),
    'its private key is one that it also revokes; sign with a new one.',
  );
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
