// Does what a user would: calls each tool, and logs in whenever Tollgate says to.
import { discoverOAuthServerInfo } from '@modelcontextprotocol/client';
import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { loginToMcpServer } from '../../src/index.ts';
import { connectUpstreams } from '../../src/internal.ts';

const MAX_LOGINS = 3;

const argumentsFor = (definitions) => ({
  add_numbers: { a: 2, b: 3 },
  valid_tool: { region: 'eu' },
  json_schema_echo: { schema: definitions[0]?.inputSchema },
});

/** The gate refuses a `null` that the tool's schema forbids, so a caller has to leave it out. */
const withoutNulls = (args) =>
  Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));

async function oauthSettings({ url, scenario, given }) {
  if (scenario === 'auth/basic-cimd') {
    return { clientMetadataUrl: 'https://conformance-test.local/client-metadata.json' };
  }
  if (!given.client_id) return undefined;
  return {
    grant: scenario.includes('client-credentials') ? 'client_credentials' : undefined,
    // A user is told the issuer with the credentials, which some scenarios leave out.
    issuer: given.issuer ?? (await discoverOAuthServerInfo(url)).authorizationServerUrl,
    clientId: given.client_id,
    clientSecret: given.client_secret,
    privateKey: given.private_key_pem,
    algorithm: given.signing_algorithm,
  };
}

async function useServer(servers, logins, { scenario, given }) {
  const answererOf = () => async () => ({ action: 'accept', content: {} });
  const connection = await connectUpstreams(servers, { logins, answererOf });
  try {
    const { tools, upstreams } = connection;
    const runtime = createRuntime({ journal: memoryJournal(), tools, defaultDecision: 'allow' });
    const [upstream] = upstreams;
    const definitions = upstream.tools.map(({ definition }) => definition);
    const usual = argumentsFor(definitions);
    for (const { name, arguments: args = usual[name] ?? {} } of given.toolCalls ?? definitions) {
      const reply = await runtime.call({ tool: `server__${name}`, args: withoutNulls(args) });
      if (reply.code === 'mcp_login_required') throw Object.assign(new Error(), reply);
    }
    if (scenario !== 'http-standard-headers') return;
    const [{ uri }] = await upstream.list('resources');
    await upstream.request('resources/read', { uri });
    const [{ name }] = await upstream.list('prompts');
    await upstream.request('prompts/get', { name });
  } finally {
    await connection.close();
  }
}

/** Plays the client in a scenario of the suite. */
export async function play(part, logins) {
  const servers = { server: { url: part.url, oauth: await oauthSettings(part) } };
  const onUrl = async (page) => void (await fetch(page));
  for (let count = 0; ; count++) {
    try {
      return await useServer(servers, logins, part);
    } catch (error) {
      if (error.code !== 'mcp_login_required' || count === MAX_LOGINS) throw error;
      await loginToMcpServer(servers, 'server', { logins, onUrl });
    }
  }
}
