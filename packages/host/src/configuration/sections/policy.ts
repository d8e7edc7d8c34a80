import {
  anything,
  byName,
  count,
  flag,
  heading,
  key,
  listOf,
  number,
  oneOf,
  oneOrMore,
  sectionOf,
  text,
  word,
} from '@tollgate/adapter-local/internal/config-file';
import type { Limit, Rule } from '@tollgate/toolset';
import type { EarlierCall, RuleExample } from '@tollgate/toolset/internal';
import { Decision, Effect, Risk } from '@tollgate/types';
import { z } from 'zod';

const decision = oneOf(Decision.options);

const callKeys = {
  tool: key(text, 'Default: the first tool that the rule selects.'),
  args: heading(anything, "The call's arguments."),
  command: key(text, 'For a rule about commands: one command, as plain words.'),
  caller: key(text, 'Who started the run.'),
  roles: key(listOf(text), "The caller's roles."),
  attributes: heading(byName(z.union([z.string(), z.number(), flag])), "The session's attributes."),
  session: key(text, "The session's id."),
};

const Earlier = sectionOf<EarlierCall>({
  ...callKeys,
  result: key(z.unknown(), 'What last() gives for this call.'),
  ago: key(text, 'How long before, such as 3h. Default: just now.'),
  running: key(flag, 'Whether its outcome is not known yet.'),
});

const Example = sectionOf<RuleExample>({
  matches: key(flag, 'Whether the rule must match this call.'),
  decision: key(decision, 'What the whole policy must decide.'),
  ...callKeys,
  earlier: heading(listOf(Earlier), 'Calls that succeeded before this one.'),
  now: key(text, 'When it is made, such as 2027-06-01T03:00:00Z.'),
  repeats: key(count, 'How often this very action has already happened.'),
  tainted: key(flag, 'Whether the session has taken in untrusted content.'),
});

const amount = z.union([number, text]);

const RuleLimit = sectionOf<Limit>({
  sum: key(amount, 'What a call adds, such as args.amount. Default: 1.'),
  per: key(oneOrMore(text), 'Each value of this has its own total, such as args.order.'),
  max: amount.describe('The rule matches a call that would take the total past this.'),
  within: key(
    // A number is let through as text, to be told that it needs a unit.
    word.transform((span) => (/^[a-z]+$/i.test(span) ? span.toLowerCase() : span)),
    'A duration such as 24h or 7d, or day, month or running. Default: for ever.',
  ),
  timeZone: key(text, 'For day and month, such as Europe/Paris.'),
});

/** A number is let through as text, to be told that it needs a unit. */
const duration = word;

const Escalate = sectionOf<NonNullable<Rule['escalate']>>({
  after: duration.describe('How long the request waits first, such as 4h.'),
  role: text.describe('Its holders may then approve too.'),
});

const PolicyRule = sectionOf<Rule>({
  tool: key(oneOrMore(text), 'Tool names or globs.'),
  effect: key(oneOrMore(oneOf(Effect.options)), 'What the tool does.'),
  agent: key(oneOrMore(text), 'Agent names. The one that takes requests is main.'),
  risk: key(oneOrMore(oneOf(Risk.options)), "The tool's risk."),
  command: key(oneOrMore(text), 'Words of a command in a script, such as git push.'),
  let: heading(byName(text), 'Names for CEL expressions, which when and limit can use.'),
  when: key(text, 'A CEL condition over the facts of the call, such as args.amount > 100.'),
  limit: key(RuleLimit, 'Makes the rule match only when a call would take a total past max.'),
  decision: decision.describe('Of the rules that match, the strictest wins.'),
  name: key(text, 'Shown in receipts. A limit needs one of its own.'),
  reason: key(text, 'Shown to the approver, or to the model on a denial.'),
  approvers: key(count, 'For ask: how many people must approve. Default: 1.'),
  role: key(text, 'For ask: the role that each must be authenticated with.'),
  selfApproval: key(flag, 'For ask: lets callers of a server approve their own requests.'),
  expiresIn: key(
    duration,
    'For ask: a call that is not approved within this, such as 2d, is denied.',
  ),
  escalate: key(Escalate, 'For ask: whom a request goes to once it has waited.'),
  examples: heading(listOf(Example), 'Calls, and what must come of each. Checked on load.'),
});

/** What may run. */
export const policyKeys = {
  policy: heading(listOf(PolicyRule), 'Rules that allow a call, deny it, or ask a person.'),
  defaultDecision: key(decision, 'For an action that no rule matches. Default: ask.'),
};
