import type { CallTerms, GatewayClient } from '../client/client.ts';

/** The way to one audience of the gateway, under one lease. */
export interface Link {
  readonly client: GatewayClient;
  readonly bearer: CallTerms['bearer'];
}
