import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { HEADERS, ROUTES } from '@tollgate/adapter-infra/internal';
import type { Audience } from '@tollgate/adapter-infra/internal';
import type { JsonObject } from '@tollgate/types';
import type { HonoRequest } from 'hono';
import { bearerIn } from '../access/principals.ts';
import type { Services } from '../services.ts';
import type { AuditEntry } from '../store/audit.ts';
import type { Delegation } from '../store/delegations.ts';
import type { Keyed } from '../store/replies.ts';
import { forbidden, invalid, Refusal, refusalOf, responseOf, unauthenticated } from './refusal.ts';

export type RouteName = keyof typeof ROUTES;

type Actor = Pick<AuditEntry, 'workload' | 'caller' | 'executionId' | 'leaseId'>;

/** The client's own id for a request, if it is fit for a log. */
export function requestIdOf({ headers }: Request): string {
  const given = headers.get(HEADERS.requestId) ?? '';
  return /^[!-~]{1,600}$/.test(given) ? given : randomUUID();
}

/** The delegation, if it is still in force. */
export function inForce(delegation: Delegation | undefined): Delegation {
  if (delegation?.status === 'active') return delegation;
  throw forbidden(
    `The delegation ${delegation?.status === 'expired' ? 'has expired' : 'is revoked'}.`,
  );
}

/** One request: who makes it, what they may do, and its line in the audit log. */
export class Call {
  readonly id: string;
  readonly request: HonoRequest;
  readonly response: ServerResponse;
  /** What is known so far of who makes it. */
  actor: Actor = {};
  /** What it is about, for the audit log. */
  detail: JsonObject | undefined;

  readonly #name: RouteName;
  readonly #services: Services;
  #capabilities: readonly string[] = [];

  constructor(name: RouteName, services: Services, request: HonoRequest, response: ServerResponse) {
    this.#name = name;
    this.#services = services;
    this.response = response;
    this.id = requestIdOf(request.raw);
    this.request = request;
  }

  /** Checks the bearer that the route asks for. It runs before any of the body is read. */
  async authenticate(): Promise<void> {
    const { access } = ROUTES[this.#name];
    const { principals, tokens } = this.#services;
    const authorization = this.request.header('authorization');
    if (access === 'public') return;
    if (access === 'workload') {
      this.actor = { workload: principals.identify('workloads', authorization) };
      if (this.actor.workload !== undefined) return;
      throw unauthenticated("The workload's credential is missing or wrong.");
    }
    const { leaseId, capabilities } = await tokens.verify(access, bearerIn(authorization) ?? '');
    this.actor = { leaseId };
    this.#capabilities = capabilities;
    this.delegation();
  }

  actAs({ workload, caller, executionId, leaseId }: Delegation): void {
    this.actor = { workload, caller, executionId, leaseId };
  }

  /** The token's delegation as it stands now, which must be in force. */
  delegation(): Delegation {
    const { store, settings } = this.#services;
    const delegation = store.delegations.find(this.actor.leaseId ?? '');
    if (delegation) this.actAs(delegation);
    const isKnown = delegation && Object.hasOwn(settings.workloads, delegation.workload);
    return inForce(isKnown ? delegation : undefined);
  }

  /** The token must have the capability, and the configuration must still give it to the caller. */
  holds(capability: string): boolean {
    const audience = ROUTES[this.#name].access as Audience;
    const { caller = '', executionId = '' } = this.actor;
    return (
      this.#capabilities.includes(capability) &&
      this.#services.rights.allows({ caller, executionId }, audience, capability)
    );
  }

  /** Needs any one of the capabilities. The lease is read again, as a body can be slow to arrive. */
  require(detail: JsonObject, ...capabilities: string[]): Delegation {
    this.detail = detail;
    const delegation = this.delegation();
    if (capabilities.some((capability) => this.holds(capability))) return delegation;
    throw forbidden('The token does not have the capability for this.');
  }

  /** The request under its idempotency key, which belongs to its lease, or else its workload. */
  keyed(request: unknown): Keyed {
    const key = this.request.header(HEADERS.idempotencyKey);
    if (!key) throw invalid(`This route needs the header ${HEADERS.idempotencyKey}.`);
    const { workload, leaseId } = this.actor;
    return { scope: JSON.stringify([workload, leaseId]), key, request: [this.#name, request] };
  }

  /** Strangers are left out, since anyone could fill the disk that way. */
  audit(outcome = 'allowed'): void {
    const { actor, detail, id } = this;
    if (actor.workload === undefined) return;
    const entry = { action: this.#name, outcome, ...actor, requestId: id, detail };
    this.#services.store.audit.append(entry);
  }

  /** Logs and audits an error, and gives the reply for it. */
  refuse(error: unknown): Response {
    const expected = refusalOf(error);
    const refusal = expected ?? new Refusal(500, 'INTERNAL', 'The gateway failed; see its log.');
    const { status, code, message } = refusal;
    const { log } = this.#services;
    const from = this.response.req.socket.remoteAddress;
    const facts = { reqId: this.id, route: ROUTES[this.#name].path, status, from };
    if (expected) log.warn({ ...facts, code }, message);
    else log.error({ ...facts, err: error }, 'A request failed.');
    this.auditFailure(code);
    return responseOf(refusal, this.id);
  }

  /** A fault in the audit log must not hide the failure that was to go there. */
  auditFailure(code: string): void {
    try {
      this.audit(code);
    } catch (err) {
      this.#services.log.error({ reqId: this.id, err }, 'The audit log cannot be written.');
    }
  }
}
