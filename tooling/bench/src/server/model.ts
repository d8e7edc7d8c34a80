import { once } from 'node:events';
import { createServer } from 'node:http';
import type { ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const WORDS = 50;
const WORD_INTERVAL_MS = 100;

/** The task that the model answers with a call that needs approval. */
export const WAITING_TASK = 'Write the file.';

/** What it says to any other task, once it has listed the files. */
export const answerTo = (task: string): string => `${task}${' word'.repeat(WORDS - 1)}`;

/** A scripted OpenAI-compatible endpoint on loopback, which streams at a real model's pace. */
export interface PacedModel {
  readonly baseUrl: string;
  /** No answer begins until this resolves. */
  gate: Promise<unknown>;
  /** The answers that have been asked for, and have not ended. */
  answering: number;
  close(): void;
}

function send(response: ServerResponse, delta: object, finishReason: string | null = null): void {
  const chunk = { choices: [{ index: 0, delta, finish_reason: finishReason }] };
  response.write(`data: ${JSON.stringify(chunk)}\n\n`);
}

function sendCall(response: ServerResponse, name: string, args: object): void {
  const called = { name, arguments: JSON.stringify(args) };
  const call = { index: 0, id: 'call_1', type: 'function', function: called };
  send(response, { tool_calls: [call] }, 'tool_calls');
}

export async function pacedModel(): Promise<PacedModel> {
  async function answer(response: ServerResponse, task: string): Promise<void> {
    model.answering++;
    await model.gate;
    for (const content of answerTo(task).split(/(?= )/)) {
      if (response.destroyed) break;
      send(response, { content });
      await sleep(WORD_INTERVAL_MS);
    }
    send(response, {}, 'stop');
    model.answering--;
  }

  async function respond(body: unknown, response: ServerResponse): Promise<void> {
    const { messages } = body as { messages: { role: string; content: string }[] };
    const task = messages.find(({ role }) => role === 'user')?.content ?? '';
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (task === WAITING_TASK) sendCall(response, 'write_file', { path: 'a.txt', content: 'a' });
    else if (messages.at(-1)?.role === 'user') sendCall(response, 'list_files', {});
    else await answer(response, task);
    response.end('data: [DONE]\n\n');
  }

  const server = createServer((request, response) => {
    json(request)
      .then((body) => respond(body, response))
      .catch(() => response.destroy());
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const model: PacedModel = {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    gate: Promise.resolve(),
    answering: 0,
    close: () => server.close().closeAllConnections(),
  };
  return model;
}
