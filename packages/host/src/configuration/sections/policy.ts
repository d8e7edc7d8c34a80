import {
  anything,
  byName,
  count,
  flag,
  heading,
  key,
  listOf,
  oneOf,
  oneOrMore,
  sectionOf,
  text,
} from '@tollgate/adapter-local/internal/config-file';
import type { Rule } from '@tollgate/toolset';
import type { RuleExample } from '@tollgate/toolset/internal';
import { Decision, Effect, Risk } from '@tollgate/types';
import { z } from 'zod';

const decision = oneOf(Decision.options);

const Example = sectionOf<RuleExample>({
  matches: flag.describe('Whether the rule must match this call.'),
  tool: key(text, 'Default: the first tool that the rule selects.'),
  args: heading(anything, "The call's arguments."),
  command: key(text, 'For a rule about commands: one command, as plain words.'),
  caller: key(text, 'Who started the run.'),
  roles: key(listOf(text), "The caller's roles."),
  attributes: heading(byName(z.union([z.string(), z.number(), flag])), "The session's attributes."),
  repeats: key(count, 'How often this very action has already happened.'),
  tainted: key(flag, 'Whether the session has taken in untrusted content.'),
});

const PolicyRule = sectionOf<Rule>({
  tool: key(oneOrMore(text), 'Tool names or globs.'),
  effect: key(oneOrMore(oneOf(Effect.options)), 'What the tool does.'),
  agent: key(oneOrMore(text), 'Agent names. The one that takes requests is main.'),
  risk: key(oneOrMore(oneOf(Risk.options)), "The tool's risk."),
  command: key(oneOrMore(text), 'Words of a command in a script, such as git push.'),
  when: key(
    text,
    'A CEL condition over args, footprint, tool, caller, roles, attributes, tainted and repeats.',
  ),
  decision: decision.describe('Of the rules that match, the strictest wins.'),
  name: key(text, 'Shown in receipts.'),
  reason: key(text, 'Shown to the approver, or to the model on a denial.'),
  approvers: key(count, 'For ask: how many people must approve. Default: 1.'),
  role: key(text, 'For ask: the role that each must be authenticated with.'),
  selfApproval: key(flag, 'For ask: lets callers of a server approve their own requests.'),
  examples: heading(listOf(Example), 'Calls that the rule must match, or not. Checked on load.'),
});

/** What may run. */
export const policyKeys = {
  policy: heading(listOf(PolicyRule), 'Rules that allow a call, deny it, or ask a person.'),
  defaultDecision: key(decision, 'For an action that no rule matches. Default: ask.'),
};
