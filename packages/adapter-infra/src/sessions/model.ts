import { chatCodec, diagnoseChatError } from '@tollgate/adapter-models/internal';
import type { ChatExchange } from '@tollgate/adapter-models/internal';
import type { ModelResponse, ModelSession } from '@tollgate/ports';
import { isJsonObject, parseJson } from '@tollgate/types/internal';
import { createParser } from 'eventsource-parser';
import type { GatewayClient } from '../client/client.ts';
import { GatewayFailure } from '../client/failures.ts';
import { ROUTES } from '../wire/routes.ts';

interface ModelTerms {
  readonly model: string;
  readonly origin: string;
  readonly acceptsAudio: boolean;
  readonly timeoutMs: number;
}

function take(exchange: ChatExchange, event: string | undefined, data: string): void {
  if (data === '' || event === 'ping' || data.startsWith('[DONE]')) return;
  const chunk = parseJson(data);
  if (event === 'error' || (isJsonObject(chunk) && chunk.error))
    throw new GatewayFailure(diagnoseChatError(200, data));
  if (!isJsonObject(chunk)) throw new GatewayFailure({ code: 'DECODE', commit: 'unknown' });
  exchange.add(chunk, data);
}

async function readEvents(
  exchange: ChatExchange,
  chunks: AsyncIterable<Buffer>,
): Promise<ModelResponse> {
  const decoder = new TextDecoder();
  const parser = createParser({ onEvent: ({ event, data }) => take(exchange, event, data) });
  for await (const chunk of chunks) parser.feed(decoder.decode(chunk, { stream: true }));
  // Some servers leave out the blank line after their last event.
  parser.feed('\n\n');
  const response = exchange.finish();
  if (response) return response;
  throw new GatewayFailure({ code: 'PROTOCOL', commit: 'unknown', retryable: true });
}

/** A model behind the gateway. A call is sent once: retrying the provider is the gateway's job. */
export function remoteModel(client: GatewayClient, terms: ModelTerms): ModelSession {
  const { model, acceptsAudio, timeoutMs } = terms;
  const begin = chatCodec(terms);
  return {
    name: model,
    acceptsAudio,
    async generate(operation, request, onDelta) {
      const exchange = begin(request, onDelta);
      return client.send(operation, ROUTES.chat, exchange.body, { timeoutMs }, (chunks) =>
        readEvents(exchange, chunks),
      );
    },
  };
}
