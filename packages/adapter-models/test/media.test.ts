import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { scriptedModel, scriptedModelServer } from '@tollgate/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { bridged, DONE, stored } from './ai-sdk.ts';
import { answer, ask, connect, failureOf, hello, provider, status } from './provider.ts';

const image = { mimeType: 'image/png', data: 'SU1BR0Ux' };
const photo = { mimeType: 'image/jpeg', data: 'SU1BR0Uy' };
const pdf = { mimeType: 'application/pdf', data: 'UERGUERG', name: 'bill.pdf' };
const audio = { mimeType: 'audio/mpeg', data: 'U09VTkQx' };

/** A step of three calls, of which the first and the last return an image. */
function step(first = image) {
  const call = { type: 'tool_call', name: 'look', arguments: '{}' };
  const [calls, one, two, three] = stored({ parts: [call, call, call] });
  return [calls, { ...one, media: [first] }, two, { ...three, text: '', media: [photo] }];
}

describe('chat completions', () => {
  async function scripted(options) {
    const server = await scriptedModelServer(() => 'Done', options);
    onTestFinished(() => server.close());
    return { server, model: connect({ baseUrl: server.baseUrl, ...options }) };
  }

  it("carry a user's images, PDF and audio as native parts", async () => {
    const { server, model } = await scripted({ acceptsAudio: true });
    const messages = [
      { ...hello, media: [image, pdf] },
      { role: 'user', text: '', media: [audio] },
    ];
    await ask(model, { messages });
    expect(model.acceptsAudio).toBe(true);
    expect(server.requests[0].messages).toEqual(messages);
  });

  it("carry a step's images in one user message after all its results", async () => {
    const { server, model } = await scripted();
    const messages = [hello, ...step()];
    await ask(model, { messages });
    await ask(model, { messages: [...messages, hello] });
    const [first, second] = server.requests.map((request) => request.messages);
    expect(first.slice(2).map(({ role, media }) => [role, media])).toEqual([
      ['tool', undefined],
      ['tool', undefined],
      ['tool', undefined],
      ['user', [image, photo]],
    ]);
    expect(first[5].text).toMatch(new RegExp(`${first[2].callId}.*\n.*${first[4].callId}`));
    expect(first.map(({ text }) => text).join()).not.toContain(image.data);
    expect(second).toEqual([...first, hello]);
  });

  it('keep media that a server echoes out of the error', async () => {
    const data = Buffer.from('a voice '.repeat(50)).toString('base64');
    const { model } = await provider(status(422, { detail: [{ input: data }] }));
    expect((await failureOf(model())).message).not.toContain(data.slice(0, 16));
  });
});

describe('the bridge', () => {
  const block = (type, { mimeType, data }) => ({ type, source: { media_type: mimeType, data } });
  const inline = ({ mimeType, data }) => ({ inlineData: { mimeType, data } });
  const url = ({ mimeType, data }) => `data:${mimeType};base64,${data}`;
  const claude = {
    messages: [
      { content: [block('image', image), block('document', pdf), { text: 'Hello' }] },
      { role: 'assistant' },
      {
        content: [
          { content: [{ text: 'ok' }, block('image', image)] },
          { content: 'ok' },
          { content: [{ text: 'See the image.' }, block('image', photo)] },
        ],
      },
    ],
  };
  const BODIES = {
    anthropic: claude,
    'anthropic-v3': claude,
    gemini: {
      contents: [
        { parts: [inline(image), inline(pdf), { text: 'Hello' }] },
        { role: 'model' },
        {
          parts: [
            { functionResponse: { parts: [inline(image)] } },
            { functionResponse: { name: 'look' } },
            { functionResponse: { parts: [inline(photo)] } },
          ],
        },
      ],
    },
    'openai-responses': {
      input: [
        { content: [{ image_url: url(image) }, { file_data: url(pdf) }, { text: 'Hello' }] },
        ...Array(3).fill({ type: 'function_call' }),
        { output: [{ text: 'ok' }, { image_url: url(image) }] },
        { output: 'ok' },
        { output: [{ type: 'input_text' }, { image_url: url(photo) }] },
      ],
    },
    'openai-chat': {
      messages: [
        { content: [{ image_url: { url: url(image) } }, { type: 'file' }, { text: 'Hello' }] },
        { role: 'assistant' },
        ...['ok', 'ok', ''].map((content) => ({ role: 'tool', content })),
        {
          role: 'user',
          content: [image, photo].flatMap((part) => [
            { type: 'text' },
            { image_url: { url: url(part) } },
          ]),
        },
      ],
    },
  };

  it.each(Object.entries(BODIES))('sends %s native parts', async (api, body) => {
    const { model, requests } = await bridged(api, DONE[api]);
    await ask(model(), { messages: [{ ...hello, media: [image, pdf] }, ...step()] });
    expect(requests[0].body).toMatchObject(body);
  });

  it('sends audio to a model that accepts it', async () => {
    const { model, requests } = await bridged('gemini', DONE.gemini);
    const messages = [{ role: 'user', text: '', media: [audio] }];
    await ask(model({ acceptsAudio: true }), { messages });
    expect(requests[0].body.contents).toEqual([{ role: 'user', parts: [inline(audio)] }]);
  });
});

describe.each([
  ['openaiCompatible', (reply = answer('Done')) => provider(reply)],
  ['fromAiSdk', (reply = DONE.gemini) => bridged('gemini', reply)],
])('%s', (_name, start) => {
  it.each([
    ['audio that it does not accept', [{ ...hello, media: [audio] }]],
    ['an unknown type', [{ ...hello, media: [{ ...pdf, mimeType: 'application/zip' }] }]],
    ["a PDF in a tool's result", [hello, ...step(pdf)]],
  ])('refuses %s, and goes on', async (_what, messages) => {
    const { model, requests } = await start();
    const session = model();
    expect(await failureOf(session, { messages })).toMatchObject({ code: 'media_unsupported' });
    await ask(session);
    expect(requests).toHaveLength(1);
  });

  it('gives audio only to a fallback that accepts it', async () => {
    const { model } = await start(status(503, ''));
    const request = { messages: [{ ...hello, media: [audio] }] };
    const backed = (acceptsAudio) =>
      model({ acceptsAudio: true, fallback: scriptedModel(['Done'], { acceptsAudio }) });
    expect(await failureOf(backed(false), request)).toMatchObject({ code: 'provider_error' });
    expect(await ask(backed(true), request)).toMatchObject({ model: 'scripted' });
  });

  it('keeps no media alive once its messages are dropped', async () => {
    setFlagsFromString('--expose-gc');
    const collect = runInNewContext('gc');
    const usedMegabytes = async () => {
      for (let round = 0; round < 3; round += 1) await nextTurn().then(() => collect());
      const { heapUsed, external } = process.memoryUsage();
      return (heapUsed + external) / 2 ** 20;
    };
    const { model, requests } = await start();
    const session = model();
    const showLargeImages = async () => {
      const large = () => ({ ...image, data: Buffer.alloc(15 * 2 ** 20).toString('base64') });
      await ask(session, { messages: [hello, { ...hello, media: [large()] }, ...step(large())] });
    };
    await ask(session);
    const before = await usedMegabytes();
    await showLargeImages();
    // Another conversation clears what the connection holds of its last request.
    await ask(session, { messages: [{ ...hello }] });
    requests.length = 0;
    expect((await usedMegabytes()) - before).toBeLessThan(10);
    await session.close();
  });
});
