import { flag, heading, key, number, section } from '@tollgate/adapter-local/internal/config-file';

/** Under the minute after which most clients give up on a request. */
export const DEFAULT_WAIT_SECONDS = 30;

const Proxy = section({
  waitSeconds: key(
    number.min(0, 'must be 0 or more.'),
    `How long a call that needs a person is held. Default: ${DEFAULT_WAIT_SECONDS}.`,
  ),
  askInPlace: key(flag, "Lets the client's user approve a call in the client. Default: false."),
  serversMayAsk: key(flag, "Passes the servers' own questions on to the client. Default: false."),
});

/** How the MCP servers are offered to other agents. */
export const proxyKeys = { proxy: heading(Proxy, 'For tollgate proxy, and for /mcp on a server.') };
