import { generateKeyPairSync } from 'node:crypto';

const pair = generateKeyPairSync('ed25519');
export const PRIVATE_KEY = pair.privateKey.export({ type: 'pkcs8', format: 'pem' });
const PUBLIC_KEY = pair.publicKey.export({ type: 'spki', format: 'pem' });
const CERTIFICATE = `-----BEGIN CERTIFICATE-----\n${'QUJD'.repeat(16)}\n-----END CERTIFICATE-----\n`;
const OPENSSH = `-----BEGIN OPENSSH PRIVATE KEY-----\r\n${'hunter2'.repeat(10)}\r\n`;

/** Made-up secrets in their usual places. Each holds `hunter2`. */
export const SECRETS = {
  ...Object.fromEntries(
    [
      ...['.envrc', 'app/.ENVRC', 'prod.env', 'id_rsa', 'certs/server.key', 'pricing.token'],
      ...['.aws/credentials', '.ssh/config', '.config/gh/hosts.yml', '.bash_history', '.netrc'],
      ...['.docker/config.json', 'backup/me/.mozilla/firefox/a/logins.json', 'a.tfstate'],
      ...['.env~', '.env-prod', '.env_local', '.flaskenv', '.envrc.bak', 'credentials.json.orig'],
      ...['.dev.vars.staging', 'a.tfstate.backup'],
      ...['.tollgate/launches/a.json', 'test/credentials.json'],
    ].map((path) => [path, 'hunter2']),
  ),
  '.npmrc': '\uFEFF//registry.example/:_authToken = hunter2\r\n',
  '.npmrc.old': '//registry.example/:_authToken=hunter2',
  'pip.conf': 'index-url = https://me:hunter2@index.example/simple',
  deploy: OPENSSH,
  'certs/both.pem': `${CERTIFICATE}${PRIVATE_KEY}hunter2`,
  'account-8f2.json': JSON.stringify({ id: 'hunter2', private_key: PRIVATE_KEY }),
  bearer: 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJtZSJ9.hunter2\n',
  'ticket.json': '{\n  "format": "tollgate-export-1", "sessionId": "hunter2" }',
};

/** What only looks like a secret. */
export const ORDINARY = {
  ...Object.fromEntries(
    [
      ...['.env.example', '.env.local.example', '.env.dist', 'example.env', '.envrc.example'],
      ...['.env-example', '.env_sample', '.dev.vars.example', 'notes.txt.bak'],
      ...['src/secrets.ts', 'src/credentials/index.ts', 'id_rsa.pub', '.config/nextest.toml'],
      ...['test/fixtures/id_rsa', 'pkg/testdata/server.key', 'node_modules/a/server.key'],
    ].map((path) => [path, 'open']),
  ),
  'web/.npmrc': 'engine-strict=true\n//registry.example/:_authToken=${NPM_TOKEN}\n',
  'certs/server.pem': CERTIFICATE,
  'certs/public.key': PUBLIC_KEY,
  'test/tls/key.pem': PRIVATE_KEY,
  'notes.txt': 'A key starts with -----BEGIN PRIVATE KEY----- and must stay private.',
};
