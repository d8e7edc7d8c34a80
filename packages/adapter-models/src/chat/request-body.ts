import type { ModelRequest, ToolSpec } from '@tollgate/ports';
import type { JsonObject, Message } from '@tollgate/types';
import { Conversation } from '../portable/conversation.ts';
import { ownNames, portableName } from '../portable/tool-names.ts';
import { objectRooted } from '../portable/tool-schema.ts';
import { HistoryRenderer, type HistoryTerms } from './history.ts';

const END = Buffer.from(']}');

/** A request up to its history, and what it was made from besides the tools. */
interface Head {
  readonly instructions: string;
  readonly outputSchema: JsonObject | undefined;
  readonly bytes: Buffer;
  readonly toolNames: ReadonlyMap<string, string>;
}

interface BodyTerms extends HistoryTerms {
  readonly model: string;
  readonly parameters: JsonObject;
}

/** Writes request bodies, serialising only what is new since a conversation's last request. */
export class RequestWriter {
  readonly #terms: BodyTerms;
  readonly #heads = new WeakMap<readonly ToolSpec[], Head>();
  /** A conversation is known by its first message. */
  readonly #histories = new WeakMap<Message, Conversation<Uint8Array>>();

  constructor(terms: BodyTerms) {
    this.#terms = terms;
  }

  /** The body, and the tools' own names by the names that it gives them. */
  write(request: ModelRequest): { body: Buffer; toolNames: ReadonlyMap<string, string> } {
    const { bytes, toolNames } = this.#head(request);
    const history = this.#history(request.messages);
    const first = history.findIndex((piece) => piece.length > 0);
    // With no system message before it, the first message needs no comma.
    if (history[first] && !hasInstructions(request)) history[first] = history[first].subarray(1);
    return { body: Buffer.concat([bytes, ...history, END]), toolNames };
  }

  #head(request: ModelRequest): Head {
    const { tools, instructions, outputSchema } = request;
    let head = this.#heads.get(tools);
    if (head?.instructions !== instructions || head.outputSchema !== outputSchema) {
      const bytes = Buffer.from(renderHead(this.#terms, request));
      head = { instructions, outputSchema, bytes, toolNames: ownNames(tools) };
      this.#heads.set(tools, head);
    }
    return head;
  }

  #history(messages: readonly Message[]): Uint8Array[] {
    const [first] = messages;
    if (!first) return [];
    let history = this.#histories.get(first);
    if (!history?.isPrefixOf(messages)) {
      history = new Conversation(new HistoryRenderer(this.#terms));
      this.#histories.set(first, history);
    }
    return history.render(messages);
  }
}

function hasInstructions({ instructions }: ModelRequest): boolean {
  return instructions.trim() !== '';
}

function renderHead({ model, parameters }: BodyTerms, request: ModelRequest): string {
  const { tools, instructions, outputSchema: schema } = request;
  const fields = {
    model,
    stream: true,
    stream_options: { include_usage: true },
    response_format: schema && { type: 'json_schema', json_schema: { name: 'output', schema } },
    ...parameters,
    // Providers refuse settings for tools in a request that has none.
    ...(tools.length > 0
      ? { tools: tools.map(renderTool) }
      : { tool_choice: null, parallel_tool_calls: null }),
    messages: hasInstructions(request) ? [{ role: 'system', content: instructions }] : [],
  };
  const present = Object.entries<unknown>(fields).filter(([, value]) => value !== null);
  const json = JSON.stringify(Object.fromEntries(present), (_key, value: unknown) =>
    typeof value === 'string' ? value.toWellFormed() : value,
  );
  return json.slice(0, -END.length);
}

function renderTool({ name, description, parameters }: ToolSpec): object {
  return {
    type: 'function',
    function: { name: portableName(name), description, parameters: objectRooted(parameters) },
  };
}
