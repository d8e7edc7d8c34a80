import { trace } from '@opentelemetry/api';
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node';
import { scriptedModelServer } from '@tollgate/testing';
import { expect, it, onTestFinished } from 'vitest';
import { openHost } from '../src/index.ts';
import { folderWith } from './folder.ts';

it.each([
  [true, ['chat scripted', 'invoke_agent main']],
  [false, []],
])('with tracing: %s, the spans are %j', async (tracing, names) => {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  const model = await scriptedModelServer(['Hello.']);
  onTestFinished(() => (trace.disable(), model.close()));

  const settings = `model: { baseUrl: "${model.baseUrl}", name: scripted }\ntracing: ${tracing}`;
  const { runtime } = await openHost(folderWith(settings));
  await runtime.run({ text: 'Say hello' });
  await runtime.close();
  expect(exporter.getFinishedSpans().map(({ name }) => name)).toEqual(names);
});
