import { createElement } from 'react';
import { create } from 'react-test-renderer';
import { expect, onTestFinished, vi } from 'vitest';
import { useAgent } from '../src/react.ts';
import { until } from './service.ts';

/** Makes `fetch` a browser's, with a cookie. It gives all that the server has sent that user. */
export function signIn(user) {
  const send = fetch;
  const received = [];
  vi.stubGlobal('fetch', async (url, init = {}) => {
    if (init.headers?.cookie) return send(url, init);
    const response = await send(url, {
      ...init,
      headers: { ...init.headers, cookie: `user=${user}` },
    });
    const decoder = new TextDecoder();
    const copying = new TransformStream({
      transform(bytes, stream) {
        received.push(decoder.decode(bytes, { stream: true }));
        stream.enqueue(bytes);
      },
    });
    return new Response(response.body?.pipeThrough(copying), response);
  });
  // React says of each renderer like this one that it is deprecated.
  const complaints = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => (complaints.mockRestore(), void vi.unstubAllGlobals()));
  return () => received.join('');
}

export const linesOf = (messages) =>
  messages.flatMap(({ role, parts }) =>
    parts
      .filter(({ type }) => type !== 'step-start')
      .map((part) => (role === 'user' ? '> ' : '') + (part.text ?? part.toolName ?? part.type)),
  );

/** Loads a page that has our hook, or another. */
export async function openPage(api, id = 'one', useHook = useAgent) {
  const { messages } = await (await fetch(`${api}/${id}`)).json();
  const page = {
    say: (text, more?) => page.chat.sendMessage({ text, ...more }),
    shows: (lines, status) =>
      until(() => {
        const { messages: shown, error } = page.chat;
        expect([linesOf(shown), shown.at(-1).metadata?.status, error]).toEqual([
          lines,
          status,
          undefined,
        ]);
        if (status !== 'running') expect(page.chat.status).toBe('ready');
      }),
    close: () => root.unmount(),
  };
  function Page() {
    page.chat = useHook({ api, id, messages, everyMs: 20 });
    return null;
  }
  const root = create(createElement(Page));
  onTestFinished(page.close);
  await until(() => expect(page.chat).toBeDefined());
  return page;
}
