import {
  count,
  heading,
  key,
  listOf,
  oneOf,
  oneOrMore,
  section,
  text,
  variable,
  word,
} from '@tollgate/adapter-local/internal/config-file';
import { durationMs, NOTIFICATION_TYPES } from '@tollgate/types/internal';
import { z } from 'zod';

const Token = section({
  tokenEnv: variable.describe('The variable that holds it: 32 characters or more.'),
  caller: text.describe('The name that policies see and receipts record.'),
  tenant: key(text, 'Default: default.'),
  roles: listOf(text).describe(
    'chat, run, approve, audit, monitor, correct, erase, operate, and any that a rule asks for.',
  ),
});

const Jwt = section({
  jwksUrl: text.describe("The address of the issuer's keys."),
  issuer: text.describe('What iss must be.'),
  audience: text.describe('What aud must hold.'),
  tenantClaim: key(text, 'The claim that names the tenant. Without it, there is one tenant.'),
  rolesClaim: key(text, 'The claim that lists roles, such as realm_access.roles. Default: roles.'),
});

const Cors = section({
  origins: listOf(text).describe('Each whole, such as https://shop.example.com.'),
});

const CustomerLimits = section({
  maxMessagesPerMinute: key(count, 'Default: 20.'),
  maxRequestsPerMinute: key(count, 'Default: 600.'),
  maxConcurrentRuns: key(count, 'Waiting ones do not count. Default: 3.'),
  maxOpenStreams: key(count, 'Default: 10.'),
});

const Limits = section({
  maxBodyBytes: key(count, 'Of one request. Default: 4 MiB.'),
  maxMessageCharacters: key(count, "Of a customer's message. Default: 20,000."),
  maxRequestsPerMinute: key(count, 'For each caller. Default: 6,000.'),
  maxConcurrentRuns: key(count, 'For each tenant. Waiting ones do not count. Default: 1,000.'),
  maxOpenStreams: key(count, 'For each tenant. Default: 5,000.'),
  customer: heading(CustomerLimits, 'For each customer, on each server.'),
});

const secretEnv = variable.describe('The variable that holds the signing secret, in base64.');

const Webhook = section({
  url: text.describe('Where to post events. ${NAME} is expanded.'),
  secretEnv,
  types: key(oneOrMore(oneOf(NOTIFICATION_TYPES)), 'The events to post. Default: all.'),
  consoleUrl: key(text, 'Where people open the console, for links. ${NAME} is expanded.'),
  retryFor: key(
    word.transform(durationMs).pipe(z.number('must be a duration such as 12h or 3d.')),
    'How long an event is tried for. Default: 3d.',
  ),
});

const CheckpointWebhook = section({
  url: text.describe('Where to post each checkpoint. ${NAME} is expanded.'),
  secretEnv,
});

const INTERVAL = 'must be from 1 to 86400.';

const Checkpoints = section({
  everySeconds: key(
    count.min(1, INTERVAL).max(86_400, INTERVAL),
    'How often one is taken, if the store has changed. Default: 60.',
  ),
  file: key(
    text.min(1, 'must name a file.'),
    'A checkpoint that you have kept. A store that lacks any of it is put on hold.',
  ),
  webhook: heading(CheckpointWebhook, "Keeps a copy of each out of the database's reach."),
});

const SPAN = 'must be a duration with its unit, such as 30m or 2h, or 0 for never.';

/** In milliseconds. */
const RetryFor = z
  .union([z.literal(0, SPAN), z.string()], SPAN)
  .transform((given) =>
    /^0\s*[a-z]*$/i.test(String(given)) ? 0 : durationMs(String(given).trim()),
  )
  .pipe(z.number(SPAN));

const Server = section({
  host: key(text, 'The address to listen on. Default: 127.0.0.1.'),
  port: key(count, 'Default: 8787.'),
  logLevel: key(oneOf(['silent', 'error', 'warn', 'info']), 'info logs requests. Default: warn.'),
  tokens: heading(listOf(Token), 'Bearer tokens, and whom each stands for.'),
  jwt: heading(Jwt, 'An issuer whose JWTs are accepted.'),
  cors: heading(Cors, 'Lets the pages of other origins call the server.'),
  customerTools: key(listOf(text), "Tools whose successful calls a customer's chat shows."),
  limits: heading(Limits, 'What callers may use.'),
  retryFor: key(RetryFor, 'How long a run is tried again while its provider fails. Default: 10m.'),
  webhook: heading(Webhook, 'Tells another service of requests, and of executions that end.'),
  checkpoints: heading(Checkpoints, 'Signed notes that show when the store has lost something.'),
  backups: key(
    text.min(1, 'must name a folder.'),
    'A folder for backups that are taken over HTTP. It must lie outside the data folder.',
  ),
});

/** How the agent is served. */
export const serverKeys = { server: heading(Server, 'For tollgate serve.') };
