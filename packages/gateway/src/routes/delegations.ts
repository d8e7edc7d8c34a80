import { HEADERS } from '@tollgate/adapter-infra/internal';
import { inForce } from '../http/call.ts';
import type { Call } from '../http/call.ts';
import { conflict, forbidden, notFound, unauthenticated } from '../http/refusal.ts';
import type { Handlers } from '../http/app.ts';
import type { Services } from '../services.ts';
import type { Delegation } from '../store/delegations.ts';

/** A lease's life, from the caller's consent to its end. */
export function delegationRoutes(
  services: Services,
): Handlers<'establish' | 'renew' | 'revoke' | 'mint'> {
  const { settings, principals, rights, tokens, store, now } = services;
  const { database, delegations, replies } = store;
  const { maxLeaseSeconds, tokenSeconds } = settings.limits;

  const secondsFromNow = (seconds: number): number => Math.floor(now() / 1000) + seconds;
  const expiryFor = (ttlSeconds: number): number =>
    secondsFromNow(Math.min(ttlSeconds, maxLeaseSeconds));

  const tellTime = ({ response }: Call): void =>
    void response.setHeader(HEADERS.gatewayTimeMs, now());

  /** The lease in the path. Another workload's is as good as none. */
  function leaseOf(call: Call, executionId: string): Delegation {
    const [leaseId = ''] = call.request.param('lease')?.split(':') ?? [];
    const delegation = delegations.find(leaseId);
    if (!delegation || delegation.workload !== call.actor.workload)
      throw notFound('This workload has no such lease.');
    call.actAs(delegation);
    if (delegation.executionId === executionId) return delegation;
    throw forbidden('This lease belongs to another execution.');
  }

  return {
    establish({ executionId, workloadSubject: workload, grants: asked, ttlSeconds }, call) {
      const caller = principals.identify('callers', call.request.header(HEADERS.caller));
      call.actor = { ...call.actor, caller, executionId };
      call.detail = { asked };
      if (workload !== call.actor.workload)
        throw forbidden("The credential is not that of the workload's subject.");
      if (caller === undefined) throw unauthenticated("The caller's token is missing or wrong.");
      const grants = rights.narrow({ caller, executionId }, asked);
      const [denied] = Object.entries(grants).find(([, granted]) => granted.length === 0) ?? [];
      if (denied) throw forbidden(`The caller may have nothing of what was asked of ${denied}.`);

      // The lifetime is left out, since a repeat has less of its deadline left.
      const lease = replies.once(call.keyed([caller, executionId, asked]), () => {
        if (delegations.ofExecution(workload, executionId))
          throw conflict('This execution has had its lease.');
        const expiresAtSeconds = expiryFor(ttlSeconds);
        const leaseId = delegations.add(
          { workload, caller, executionId, grants },
          expiresAtSeconds,
        );
        call.actor = { ...call.actor, leaseId };
        call.detail = { grants, expiresAtSeconds };
        call.audit();
        return { leaseId, expiresAtSeconds, revision: 1 };
      });
      tellTime(call);
      return lease;
    },

    renew: ({ executionId, expectedRevision, ttlSeconds }, call) =>
      database.durably(() => {
        const { leaseId, revision } = inForce(leaseOf(call, executionId));
        const lease = replies.once(call.keyed(expectedRevision), () => {
          if (revision !== expectedRevision) throw conflict('The lease has another revision.');
          const renewal = { expiresAtSeconds: expiryFor(ttlSeconds), revision: revision + 1 };
          delegations.renew(leaseId, renewal.expiresAtSeconds);
          call.detail = renewal;
          call.audit();
          return { leaseId, ...renewal };
        });
        tellTime(call);
        return lease;
      }),

    revoke: ({ executionId }, call) =>
      database.durably(() => {
        const { leaseId, workload } = leaseOf(call, executionId);
        if (delegations.revoke(leaseId, `workload:${workload}`)) call.audit();
        return {};
      }),

    async mint({ executionId, audience }, call) {
      call.detail = { audience };
      const delegation = inForce(leaseOf(call, executionId));
      const { leaseId, grants } = delegation;
      const capabilities = rights.narrow(delegation, grants)[audience] ?? [];
      if (capabilities.length === 0) throw forbidden('The lease grants nothing of this audience.');
      // It may outlast its lease, which every call is checked against, and so need not follow renewals.
      const expiresAtSeconds = secondsFromNow(tokenSeconds);
      const accessToken = await tokens.sign(audience, { leaseId, capabilities }, expiresAtSeconds);
      call.audit();
      return { accessToken, expiresInSeconds: tokenSeconds };
    },
  };
}
