import { capabilities } from '@tollgate/adapter-infra/internal';
import type { Call } from '../http/call.ts';
import type { Handlers } from '../http/app.ts';
import type { Services } from '../services.ts';
import type { Report } from '../store/reports.ts';

type ContextRoute = 'appendMessages' | 'recentMessages' | Exclude<Report['kind'], 'span'>;

/** Conversations, context audits and traces. */
export function contextRoutes({
  store,
  settings,
}: Services): Handlers<ContextRoute | 'appendSpans'> {
  const { database, conversations, reports, replies } = store;

  const keepAs =
    (kind: Report['kind']) =>
    (report: { readonly conversationId: string }, call: Call): Record<string, never> => {
      const { conversationId } = report;
      const { leaseId } = call.require(
        { conversationId },
        capabilities.contextAudit(conversationId),
      );
      return replies.once(call.keyed(report), () => {
        reports.add(leaseId, kind, report);
        return {};
      });
    };

  return {
    appendMessages({ conversationId, messages }, call) {
      const detail = { conversationId, messages: messages.length };
      call.require(detail, capabilities.conversation(conversationId, 'append'));
      // The key belongs to the conversation, since a later execution may repeat the batch.
      const { key } = call.keyed(undefined);
      database.durably(() => {
        if (conversations.append(conversationId, key, messages)) call.audit();
      });
      return {};
    },

    recentMessages({ conversationId, limit, before, maxBytes: asked = Infinity }, call) {
      call.require({ conversationId }, capabilities.conversation(conversationId, 'read'));
      call.audit();
      const maxBytes = Math.min(asked, settings.limits.maxBodyBytes);
      return conversations.page(conversationId, { limit, before, maxBytes });
    },

    snapshot: keepAs('snapshot'),
    derivation: keepAs('derivation'),
    modelInvocation: keepAs('modelInvocation'),

    appendSpans({ executionId, metadata, spans }, call) {
      const { leaseId } = call.require({ executionId }, capabilities.trace(executionId));
      for (const span of spans) reports.add(leaseId, 'span', { ...span, metadata });
      return {};
    },
  };
}
