import type { AssistantPart, Json, Message } from '@tollgate/types';
import { asObject } from '../fields.ts';
import { WireCallIds } from '../portable/call-ids.ts';
import { portableName } from '../portable/tool-names.ts';
import { replayReasoning } from './reasoning.ts';

/** Chat completions have no field that marks a result as an error. */
const ERROR_PREFIX = 'Error: ';

/** One conversation as JSON. It only ever grows, so each message is serialised once. */
export class RenderedHistory {
  /** The messages, each after a comma. */
  bytes = Buffer.alloc(0);
  readonly #origin: string;
  readonly #messages: Message[] = [];
  readonly #ids = new WireCallIds();

  constructor(origin: string) {
    this.#origin = origin;
  }

  isPrefixOf(messages: readonly Message[]): boolean {
    return this.#messages.every((message, index) => message === messages[index]);
  }

  /** Renders the messages that follow those it has. */
  extendTo(messages: readonly Message[]): void {
    let json = '';
    for (const message of messages.slice(this.#messages.length)) {
      const rendered = this.#render(message);
      if (rendered) json += `,${JSON.stringify(rendered)}`;
      this.#messages.push(message);
    }
    this.bytes = Buffer.concat([this.bytes, Buffer.from(json)]);
  }

  #render(message: Message): object | undefined {
    switch (message.role) {
      case 'user':
        return { role: 'user', content: message.text.toWellFormed() };
      case 'assistant':
        return this.#renderAssistant(message.parts, message.origin === this.#origin);
      case 'tool': {
        const prefix =
          message.isError && !message.text.startsWith(ERROR_PREFIX) ? ERROR_PREFIX : '';
        const content = prefix + message.text.toWellFormed();
        return { role: 'tool', tool_call_id: this.#ids.of(message.callId), content };
      }
    }
  }

  /** Reasoning, signatures and a provider's ids mean something only to the origin that made them. */
  #renderAssistant(parts: readonly AssistantPart[], isOwn: boolean): object | undefined {
    const extraContent = (part: AssistantPart): Json | undefined =>
      isOwn ? asObject(part.opaque).extra_content : undefined;
    const texts = parts.filter((part) => part.type === 'text');
    const text = texts.map((part) => part.text).join('');
    const content = text.trim() === '' ? null : text.toWellFormed();
    const calls = parts
      .filter((part) => part.type === 'tool_call')
      .map((call) => ({
        id: this.#ids.assign(call.id, isOwn ? call.providerId : undefined),
        type: 'function',
        function: { name: portableName(call.name), arguments: call.arguments.toWellFormed() },
        extra_content: extraContent(call),
      }));
    if (content === null && calls.length === 0) return undefined;

    const reasoning = parts.find((part) => part.type === 'reasoning');
    return {
      role: 'assistant',
      content,
      ...(isOwn && reasoning && replayReasoning(reasoning, content)),
      tool_calls: calls.length > 0 ? calls : undefined,
      extra_content: texts[0] && extraContent(texts[0]),
    };
  }
}
