// What a session is, whose it is, and what the application has said of it.
import { TollgateError } from '@tollgate/types';
import type { Attributes, Redactor, SessionId, SessionOrigin } from '@tollgate/types';
import {
  AttributesOption,
  AUTOMATION_IDS,
  OptionError,
  parseOption,
} from '@tollgate/types/internal';
import { sessionNotFound } from '../journal/session-store.ts';
import type { SessionStore } from '../journal/session-store.ts';
import type { SessionState } from '../state/state.ts';

/** Whether a runtime runs such sessions. An automation's run under a grant, and no agent's rights. */
export const runsKind = (own: Partial<SessionOrigin>, { kind }: Partial<SessionOrigin>): boolean =>
  (kind === 'automation') === (own.kind === 'automation');

export function checkTenant({ sessionId, origin }: SessionState, tenant: string | undefined): void {
  if (origin && tenant !== undefined && tenant !== origin.tenant) throw sessionNotFound(sessionId);
}

/** Throws unless a request may work in this session. */
export function checkOrigin(
  state: SessionState,
  own: Partial<SessionOrigin>,
  tenant?: string,
): void {
  const { sessionId, origin, turn } = state;
  checkTenant(state, tenant);
  if (origin?.kind === 'subagent') {
    const message = `${sessionId} is a subagent's session. Resume its parent, ${turn?.terms.lineage?.parentSessionId ?? ''}.`;
    throw new TollgateError('session_is_child', message);
  }
  if (origin?.kind === 'correction')
    throw new TollgateError(
      'session_reserved',
      `${sessionId} records a correction. Use another id.`,
    );
  const kind = origin?.kind ?? (sessionId.startsWith(AUTOMATION_IDS) ? 'automation' : own.kind);
  if (runsKind(own, { kind })) return;
  const message = `Only ${kind === 'automation' ? 'an automation' : 'an agent'} can work in the session ${sessionId}. Use another id.`;
  throw new TollgateError('session_reserved', message);
}

/** The origin to record, if the session has none. A branch belongs to whoever has its `source`. */
export function newOrigin(
  { sessionId, origin }: SessionState,
  kind: SessionOrigin['kind'],
  own: Partial<SessionOrigin>,
  source: Pick<SessionOrigin, 'tenant' | 'project'> = {},
): SessionOrigin | undefined {
  const { tenant = own.tenant, project = own.project } = source;
  return origin ? undefined : { kind, rootId: sessionId, ...own, tenant, project };
}

/** Rules decide on attributes, so a secret in one cannot be replaced as it is elsewhere. */
export function checkNoSecret(attributes: Attributes = {}, redactor: Redactor): void {
  const text = JSON.stringify(attributes);
  if (redactor.redactKnown(text) === text) return;
  const problem = 'hold a secret, and would be stored as they are. Leave it out.';
  throw new OptionError('request_invalid', ['attributes'], problem);
}

/** The attributes that a request adds to those that are known. It may change none. */
export function addedAttributes(
  known: Attributes = {},
  given: Attributes = {},
): Attributes | undefined {
  const added = Object.entries(given).filter(([key, value]) => {
    if (!Object.hasOwn(known, key)) return true;
    if (known[key] === value) return false;
    const message = `The session has another value for the attribute "${key}", which cannot change. Use a new session.`;
    throw new TollgateError('attribute_conflict', message);
  });
  if (added.length === 0) return undefined;
  parseOption(AttributesOption, { ...known, ...given }, 'request_invalid', ['attributes']);
  return Object.fromEntries(added);
}

/** What a session records of itself, and its attributes. */
export interface SessionDescription extends SessionOrigin {
  readonly sessionId: SessionId;
  /** Who began it. */
  readonly caller?: string;
  readonly attributes: Attributes;
}

/** A session's tenant and project are those of the one at its top. */
export async function describeSession(
  store: SessionStore,
  sessionId: SessionId,
): Promise<SessionDescription> {
  const { origin, caller, attributes = {} } = await store.peek(sessionId);
  if (!origin) throw sessionNotFound(sessionId);
  const isTop = origin.rootId === sessionId || origin.tenant !== undefined;
  const above = isTop ? undefined : await store.peekIfSound(origin.rootId);
  const top = above?.origin ? await describeSession(store, origin.rootId) : origin;
  return { ...top, sessionId, kind: origin.kind, caller, attributes };
}
