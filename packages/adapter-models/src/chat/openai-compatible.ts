import type { ModelSession } from '@tollgate/ports';
import type { JsonObject } from '@tollgate/types';
import { parseJson } from '@tollgate/types/internal';
import type { Dispatcher } from 'undici';
import { asObject } from '../fields.ts';
import { openDispatcher } from '../http/dispatcher.ts';
import { resolveEndpoint } from '../http/endpoint.ts';
import { postForEvents } from '../http/exchange.ts';
import { providerFailure } from '../http/provider-failure.ts';
import { streamFailure } from '../http/stream-failure.ts';
import { providerAt } from '../provider-name.ts';
import { withRetries } from '../retries.ts';
import { chatCodec } from './codec.ts';
import { type OpenaiCompatibleOptions, parseOptions } from './options.ts';

/**
 * A model behind OpenAI's streaming chat completions, which most providers and local servers speak.
 * Bad options throw at once; nothing is sent until the first request.
 */
export function openaiCompatible(options: OpenaiCompatibleOptions): Required<ModelSession> {
  const settings = parseOptions(options);
  return withRetries(chatCompletions(settings), settings);
}

/** Makes one attempt for each call. Secrets stay in this closure, where no inspector prints them. */
function chatCompletions(
  settings: ReturnType<typeof parseOptions>,
): ModelSession & { provider: string } {
  const { model, parameters, acceptsAudio } = settings;
  const endpoint = resolveEndpoint(settings, '/chat/completions');
  const origin = `openai-chat ${endpoint.label} ${model}`;
  const begin = chatCodec({ model, origin, parameters, acceptsAudio });
  let dispatcher: Promise<Dispatcher> | undefined;

  function readChunk(data: string): JsonObject {
    const value = parseJson(data);
    if (value === undefined) throw streamFailure('stream_malformed', endpoint, settings);
    const chunk = asObject(value);
    if (chunk.error) throw providerFailure(endpoint, { status: 200, body: data });
    return chunk;
  }

  return {
    name: model,
    provider: providerAt(endpoint.origin),
    acceptsAudio,

    async generate(operation, request, onDelta) {
      const exchange = begin(request, onDelta);
      const onData = (data: string): void => exchange.add(readChunk(data), data);
      const post = { endpoint, limits: settings, operation, body: exchange.body, onData };
      await postForEvents(await (dispatcher ??= openDispatcher(endpoint.origin)), post);
      const response = exchange.finish();
      if (response) return response;
      throw streamFailure('stream_incomplete', endpoint, settings);
    },

    async close() {
      const closing = dispatcher;
      dispatcher = undefined;
      // One that could not be opened has nothing to free.
      await (await closing?.catch(() => undefined))?.destroy();
    },
  };
}
