import type { ModelRequest, ToolSpec } from '@tollgate/ports';
import type { JsonObject, Message } from '@tollgate/types';
import { Conversation } from '../portable/conversation.ts';
import { ownNames, portableName } from '../portable/tool-names.ts';
import { objectRooted } from '../portable/tool-schema.ts';
import { extendDigest, HistoryRenderer, type HistoryTerms } from './history.ts';
import type { PromptMessage } from './specification.ts';

const CACHE_BREAKPOINT = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** A request up to its history, and what it was made from besides the tools. */
interface Head {
  readonly instructions: string;
  readonly outputSchema: JsonObject | undefined;
  readonly fields: object;
  readonly toolNames: ReadonlyMap<string, string>;
  readonly digest: string;
}

interface History {
  readonly headDigest: string;
  readonly renderer: HistoryRenderer;
  readonly conversation: Conversation<PromptMessage[]>;
}

/** A request in the AI SDK's terms. */
export interface Call {
  readonly options: object;
  /** The tools' own names, by the names that `options` gives them. */
  readonly toolNames: ReadonlyMap<string, string>;
  /** The digest of the whole request, which is the prefix of its response. */
  readonly prefix: string;
}

/** Writes calls, rendering and hashing only what is new since a conversation's last request. */
export class CallWriter {
  readonly #terms: HistoryTerms;
  readonly #heads = new WeakMap<readonly ToolSpec[], Head>();
  /** A conversation is known by its first message. */
  readonly #histories = new WeakMap<Message, History>();

  constructor(terms: HistoryTerms) {
    this.#terms = terms;
  }

  write(request: ModelRequest): Call {
    const { instructions, messages } = request;
    const { fields, toolNames, digest } = this.#head(request);
    const { renderer, conversation } = this.#history(messages, digest);
    const prompt = conversation.render(messages).flat();
    if (instructions.trim())
      prompt.unshift({ role: 'system', content: instructions.toWellFormed() });
    const { marksCache, providerOptions } = this.#terms.dialect;
    if (marksCache) markCache(prompt);
    return { options: { ...fields, prompt, providerOptions }, toolNames, prefix: renderer.digest };
  }

  #head(request: ModelRequest): Head {
    const { tools, instructions, outputSchema } = request;
    let head = this.#heads.get(tools);
    if (head?.instructions !== instructions || head.outputSchema !== outputSchema) {
      // The output schema is a part of the prefix, since some providers send it as a tool.
      const fields = {
        tools: tools.length > 0 ? tools.map(renderTool) : undefined,
        responseFormat: outputSchema && { type: 'json', name: 'output', schema: outputSchema },
      };
      const digest = extendDigest('', [instructions, fields]);
      head = { instructions, outputSchema, fields, toolNames: ownNames(tools), digest };
      this.#heads.set(tools, head);
    }
    return head;
  }

  #history(messages: readonly Message[], headDigest: string): History {
    const [first] = messages;
    const known = first && this.#histories.get(first);
    if (known?.headDigest === headDigest && known.conversation.isPrefixOf(messages)) return known;
    const renderer = new HistoryRenderer(this.#terms, headDigest);
    const history = { headDigest, renderer, conversation: new Conversation(renderer) };
    if (first) this.#histories.set(first, history);
    return history;
  }
}

function renderTool({ name, description, parameters }: ToolSpec): object {
  return {
    type: 'function',
    name: portableName(name),
    description: description.toWellFormed(),
    inputSchema: objectRooted(parameters),
  };
}

/**
 * Marks the instructions, which sessions share, the end of this request, and the end of the last
 * one: Anthropic looks only 20 blocks back from a mark, and a step may add more.
 */
function markCache(prompt: PromptMessage[]): void {
  const system = prompt[0]?.role === 'system' ? 0 : -1;
  const lastRequest = prompt.findLastIndex(({ role }) => role === 'assistant') - 1;
  for (const index of [system, lastRequest, prompt.length - 1]) {
    const message = prompt[index];
    if (message) prompt[index] = { ...message, providerOptions: CACHE_BREAKPOINT };
  }
}
