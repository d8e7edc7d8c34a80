import '@tollgate/types/internal/bundled-require';
import { lookup } from 'node:dns';
import { isIP } from 'node:net';
import type { LookupFunction } from 'node:net';
import { Agent, buildConnector } from 'undici';
import { mayDial } from './address.ts';
import { networkFailure } from './failures.ts';

/**
 * An agent that connects only to addresses that may be dialled. The socket uses the very answer
 * that was checked, so a name cannot pass with one address and then be dialled at another.
 */
export function guardedAgent(grants: readonly string[], signal: AbortSignal): Agent {
  const checkedLookup: LookupFunction = (hostname, options, done) => {
    lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const allowed = found.filter(({ address }) => mayDial(address, grants));
      done(allowed.length > 0 ? null : networkFailure('address_refused'), allowed);
    });
  };
  // With `autoSelectFamily`, the socket asks for all of a name's addresses.
  const connect = buildConnector({ lookup: checkedLookup, autoSelectFamily: true, signal });
  return new Agent({
    connect(options, done) {
      // An address in the URL is not looked up.
      const isRefused = isIP(options.hostname) !== 0 && !mayDial(options.hostname, grants);
      if (isRefused) done(networkFailure('address_refused'), null);
      else connect(options, done);
    },
  });
}
