import {
  byName,
  flag,
  heading,
  key,
  listOf,
  oneOf,
  section,
  text,
} from '@tollgate/adapter-local/internal/config-file';
import { Effect, Risk } from '@tollgate/types';

const Override = section({
  effect: key(oneOf(Effect.options), 'What it does. Default: external.'),
  risk: key(oneOf(Risk.options), 'A critical call always needs a person.'),
  repeatable: key(flag, 'Whether the same call twice is meant.'),
  untrusted: key(flag, 'Whether its output taints the session.'),
  reads: key(listOf(text), 'The arguments that hold paths which it reads.'),
  writes: key(listOf(text), 'The arguments that hold paths which it writes.'),
  script: key(text, 'The argument that holds a bash script, for rules about commands.'),
  incidental: key(listOf(text), 'Arguments that do not change what it does, such as a caption.'),
});

const Hooks = section({
  overrides: heading(byName(Override), "Describes a client's tools, by name or glob."),
  folders: heading(listOf(text), 'Folders outside the workspace that file tools may use unasked.'),
});

/** What `tollgate hook` needs to know besides the policy. */
export const hookKeys = {
  hooks: heading(Hooks, 'For the hooks of Claude Code, Codex and Gemini CLI.'),
};
