import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport } from 'ai';
import type { UIMessage } from 'ai';
import { useEffect, useRef } from 'react';

type Message = UIMessage<{ status: string; sequence: number }>;

export function useAgent(api: string, id: string, messages: Message[], everyMs = 2000) {
  const sending = useRef<Promise<Response>>(undefined);
  const send: typeof fetch = (...request) => (sending.current = fetch(...request));
  const transport = new DefaultChatTransport<Message>({ api, fetch: send });
  const chat = useChat({ id, messages, transport, resume: true });

  // No stream is open while a person decides, or after a restart. So ask what is new.
  const { status, setMessages, clearError } = chat;
  const latest = chat.messages.findLast(({ metadata }) => metadata)?.metadata;
  const isOpen = !['completed', 'stopped'].includes(latest?.status ?? 'completed');
  const isIdle = status === 'ready' || status === 'error';
  const last = chat.messages.at(-1);
  useEffect(() => {
    if (!isOpen || !isIdle) return;
    const leaving = new AbortController();
    async function catchUp() {
      const address = `${api}/${id}?after=${latest?.sequence}`;
      const response = await fetch(address, { signal: leaving.signal });
      if (response.status !== 200) return;
      const { messages: stored } = (await response.json()) as { messages: Message[] };
      const isUnsent = last?.role === 'user' && !stored.some((one) => one.id === last.id);
      setMessages(isUnsent ? [...stored, last] : stored);
      if (!isUnsent) clearError();
    }
    const timer = setInterval(() => catchUp().catch(() => {}), everyMs);
    return () => {
      clearInterval(timer);
      leaving.abort();
    };
  }, [api, id, everyMs, isOpen, isIdle, latest, last, setMessages, clearError]);

  // useChat's own stop only hangs up, as a closed tab does.
  async function stop() {
    await sending.current?.catch(() => {});
    await fetch(`${api}/${id}/stop`, { method: 'POST' });
  }
  return { ...chat, stop };
}
