import type { WorkspaceSession } from '@tollgate/ports';
import type { Logger } from 'pino';
import type { Principals } from './access/principals.ts';
import type { Rights } from './access/rights.ts';
import type { Tokens } from './access/tokens.ts';
import type { Settings } from './configuration/schema.ts';
import type { Store } from './store/store.ts';
import type { Upstream } from './upstream.ts';

/** What the routes work with. */
export interface Services {
  readonly settings: Settings;
  readonly principals: Principals;
  readonly rights: Rights;
  readonly tokens: Tokens;
  readonly store: Store;
  readonly models: ReadonlyMap<string, Upstream>;
  readonly workspaces: ReadonlyMap<string, WorkspaceSession>;
  readonly log: Logger;
  readonly now: () => number;
}
