import {
  count,
  flag,
  heading,
  key,
  oneOf,
  section,
  text,
  variable,
} from '@tollgate/adapter-local/internal/config-file';

const Journal = section({
  type: oneOf(['postgres']).describe('postgres, which needs @tollgate/adapter-postgres.'),
  urlEnv: variable.describe('The variable that holds the postgres:// URL.'),
  signingKeyFile: key(text, 'The shared private key, then any other trusted public keys, as PEM.'),
  signingKeyEnv: key(variable, 'A variable that holds the same, in place of a file.'),
  schema: key(text, 'The schema of the tables. Default: tollgate.'),
  maxConnections: key(count, 'For each process. Default: 10.'),
});

const Certificates = section({
  caFile: key(text, "The authority of the server's certificate. Default: the system's."),
  certificateFile: key(text, "This client's certificate."),
  keyFile: key(text, "This client's private key."),
});

const Engine = section({
  type: oneOf(['temporal']).describe('temporal, which needs @tollgate/adapter-temporal.'),
  address: text.describe("The host and port of Temporal's frontend. ${NAME} is expanded."),
  namespace: key(text, 'Default: default.'),
  taskQueue: key(text, 'One for each journal. Default: tollgate.'),
  apiKeyEnv: key(variable, 'The variable that holds an API key.'),
  tls: key(flag, 'Default: true if there is an API key or a certificate.'),
  certificates: heading(Certificates, 'PEM files for TLS.'),
  maxConcurrentRuns: key(count, 'For each worker. Default: 200.'),
});

/** Where sessions are kept and run, when that is not on one machine. */
export const clusterKeys = {
  journal: heading(Journal, 'A shared journal. Default: SQLite, in the data folder.'),
  engine: heading(Engine, 'Hands runs to tollgate worker. Default: the server runs them.'),
};
