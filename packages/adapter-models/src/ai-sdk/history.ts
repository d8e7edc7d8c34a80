import { createHash } from 'node:crypto';
import type { ModelMessage } from '@tollgate/ports';
import type { AssistantPart } from '@tollgate/types/internal';
import { WireCallIds } from '../portable/call-ids.ts';
import {
  type Content,
  imagesAfterResults,
  resultImages,
  resultText,
  userContent,
} from '../portable/content.ts';
import type { Group, Renderer, ToolResult } from '../portable/conversation.ts';
import { portableName } from '../portable/tool-names.ts';
import type { Dialect } from './dialect.ts';
import { unboundMetadata, unseal } from './opaque.ts';
import type { Metadata, PromptMessage } from './specification.ts';

export interface HistoryTerms {
  readonly origin: string;
  readonly acceptsAudio: boolean;
  readonly dialect: Dialect;
}

/** Folds a value into the digest of all that came before it. */
export function extendDigest(digest: string, value: unknown): string {
  return createHash('sha256').update(digest).update(JSON.stringify(value)).digest('base64url');
}

/** Renders one conversation as an AI SDK prompt, and keeps a digest of it. */
export class HistoryRenderer implements Renderer<PromptMessage[]> {
  /**
   * Covers all that was rendered, and whether each part went back with its signature. It is made
   * from our own messages, so it outlasts a restart and an upgrade of the provider.
   */
  digest: string;
  readonly #terms: HistoryTerms;
  readonly #ids = new WireCallIds();

  constructor(terms: HistoryTerms, headDigest: string) {
    this.#terms = terms;
    this.digest = headDigest;
  }

  render(group: Group): PromptMessage[] {
    switch (group.role) {
      case 'user':
        return [this.#user(userContent(group, this.#terms.acceptsAudio))];
      case 'assistant':
        return this.#assistant(group.parts, group.origin === this.#terms.origin);
      case 'tool':
        return this.#results(group.results);
    }
  }

  added(group: Group): void {
    const messages = group.role === 'tool' ? group.results : [group];
    const essence = messages.map((message) => this.#essenceOf(message));
    this.digest = extendDigest(this.digest, essence);
  }

  #essenceOf(message: ModelMessage): unknown[] {
    const media = (message.media ?? []).map(({ mimeType, name, data }) => [mimeType, name, data]);
    if (message.role === 'user') return ['user', message.text, media];
    if (message.role === 'tool') return ['tool', message.text, message.isError, media];
    return message.parts.map((part) => [
      part.type,
      part.type === 'tool_call' ? [this.#ids.of(part.id), part.name, part.arguments] : part.text,
      message.origin === this.#terms.origin && unseal(part.opaque, this.digest) !== undefined,
    ]);
  }

  #user(content: readonly Content[]): PromptMessage {
    const parts = content.map((part) =>
      typeof part === 'string' ? { type: 'text', text: part } : this.#terms.dialect.file(part),
    );
    return { role: 'user', content: parts };
  }

  #assistant(parts: readonly AssistantPart[], isOwn: boolean): PromptMessage[] {
    if (!parts.some(isAnswer)) return [];
    // Providers refuse reasoning that leads to nothing.
    const end = parts.findLastIndex((part) => part.type !== 'reasoning') + 1;
    const content = parts.slice(0, end).flatMap((part) => this.#part(part, isOwn) ?? []);
    return [{ role: 'assistant', content }];
  }

  /** Gemini's provider gives a call with no signature the placeholder that Google documents. */
  #part(part: AssistantPart, isOwn: boolean): object | undefined {
    const bound = isOwn ? unseal(part.opaque, this.digest) : undefined;
    if (part.type === 'tool_call') {
      return {
        type: 'tool-call',
        toolCallId: this.#ids.assign(part.id, isOwn ? part.providerId : undefined),
        toolName: portableName(part.name),
        input: JSON.parse(part.arguments, wellFormed) as unknown,
        providerOptions: bound,
      };
    }
    const isSent = part.type === 'reasoning' ? bound : isAnswer(part) || isSigned(bound);
    if (!isSent) return undefined;
    const providerOptions = bound ?? (isOwn ? unboundMetadata(part.opaque) : undefined);
    return { type: part.type, text: part.text.toWellFormed(), providerOptions };
  }

  #results(results: readonly ToolResult[]): PromptMessage[] {
    const wireId = ({ callId }: ToolResult): string => this.#ids.of(callId);
    const content = results.map((result) => ({
      type: 'tool-result',
      toolCallId: wireId(result),
      toolName: portableName(result.tool),
      output: this.#output(result),
    }));
    const message: PromptMessage = { role: 'tool', content };
    const images = this.#terms.dialect.takesImageResults ? [] : imagesAfterResults(results, wireId);
    return images.length > 0 ? [message, this.#user(images)] : [message];
  }

  #output(result: ToolResult): object {
    const { dialect } = this.#terms;
    const text = resultText(result);
    const images = dialect.takesImageResults ? resultImages(result) : [];
    if (images.length === 0) return { type: result.isError ? 'error-text' : 'text', value: text };
    // Anthropic refuses a blank text, and older Gemini models have no result without one.
    const words = { type: 'text', text: text.trim() === '' ? 'See the image.' : text };
    const files = images.map((image) => dialect.resultImage(image));
    return { type: 'content', value: [words, ...files] };
  }
}

function isAnswer(part: AssistantPart): boolean {
  return part.type === 'tool_call' || (part.type === 'text' && part.text.trim() !== '');
}

/** Gemini may put a signature on an empty text. */
function isSigned(metadata: Metadata = {}): boolean {
  return Object.values(metadata).some((fields) => fields.thoughtSignature);
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}
