import { listOf } from '@tollgate/types/internal';
import { z } from 'zod';

const MAX_PARTS = 10_000;

/** The members of the AI SDK's parts that are read here. Each kind of part has only some. */
const Part = z.object({
  type: z.string(),
  text: z.string().optional(),
  url: z.string().optional(),
  mediaType: z.string().optional(),
  filename: z.string().optional(),
  toolCallId: z.string().optional(),
  state: z.string().optional(),
  approval: z
    .object({ id: z.string(), approved: z.boolean().optional(), reason: z.string().optional() })
    .optional(),
});

const Message = z.object({
  id: z.string(),
  role: z.string(),
  parts: listOf(Part, MAX_PARTS),
  metadata: z.unknown().optional(),
});
export type Message = z.infer<typeof Message>;

/** What `useChat` posts. The journal is the history, so only the last message is read. */
export const ChatRequest = z.object({
  id: z.string(),
  messages: z.array(Message).optional().describe('Only the last is read.'),
  message: Message.optional().describe('In place of `messages`.'),
  trigger: z.string().optional(),
  messageId: z.string().optional(),
  attributes: z
    .never("a chat's body comes from its user, so send them in the header Tollgate-Attributes")
    .optional(),
});
export type ChatRequest = z.infer<typeof ChatRequest>;

/** In an assistant message's metadata: its execution, and how far into the journal it reaches. */
export const Bookmark = z.object({ executionId: z.string(), sequence: z.int().nonnegative() });
export type Bookmark = z.infer<typeof Bookmark>;

/** The rest of its metadata. `waiting` is for someone's decision, and `asking` for its user's answer. */
export type ChatStatus = 'running' | 'waiting' | 'asking' | 'completed' | 'stopped' | 'failed';

/** The text of a message that has only files, since a turn needs one. */
export const ONLY_FILES = '[Attached files]';

export const textOf = ({ parts }: Message): string =>
  parts.flatMap(({ type, text = '' }) => (type === 'text' ? [text] : [])).join('\n\n');
