import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport, generateId } from 'ai';
import type { UIMessage } from 'ai';
import { useEffect, useRef } from 'react';

type Message = UIMessage<{ status: string; sequence: number }>;

const textOf = ({ parts }: Message) =>
  parts.map((part) => ('text' in part ? part.text : '')).join('');

export function useAgent(api: string, id: string, messages: Message[], everyMs = 2000) {
  const sending = useRef<Promise<unknown>>(undefined);
  const send: typeof fetch = (...request) => {
    const response = fetch(...request);
    sending.current = Promise.allSettled([sending.current, response]);
    return response;
  };
  const transport = new DefaultChatTransport<Message>({ api, fetch: send });
  const chat = useChat({ id, messages, transport, resume: true });

  // An approval, a restart or another tab can add to the chat. So between streams, ask what is new.
  const { status, setMessages, clearError } = chat;
  const after = chat.messages.findLast(({ metadata }) => metadata)?.metadata?.sequence ?? 0;
  const last = chat.messages.at(-1);
  const unanswered = last?.role === 'user' ? last : undefined;
  const isIdle = last !== undefined && (status === 'ready' || status === 'error');
  useEffect(() => {
    if (!isIdle) return;
    const leaving = new AbortController();
    const catchUp = async () => {
      const response = await fetch(`${api}/${id}?after=${after}`, { signal: leaving.signal });
      if (response.status !== 200) return;
      const { messages: stored } = (await response.json()) as { messages: Message[] };
      const same = stored.find((one) => one.id === unanswered?.id);
      // A message or an edit that the server has not taken stays on the page, with its error.
      if (unanswered && (!same || textOf(same) !== textOf(unanswered)))
        return setMessages([...stored, same ? { ...unanswered, id: generateId() } : unanswered]);
      setMessages(stored);
      if (stored.at(-1)?.metadata?.status !== 'failed') clearError();
    };
    const poll = () => void catchUp().catch(() => {});
    const timer = setInterval(poll, everyMs);
    poll();
    return () => {
      clearInterval(timer);
      leaving.abort();
    };
  }, [api, id, everyMs, isIdle, after, unanswered, setMessages, clearError]);

  // useChat's own stop only hangs up, as a closed tab does.
  async function stop() {
    await sending.current;
    const response = await fetch(`${api}/${id}/stop`, { method: 'POST' });
    if (!response.ok) throw new Error(await response.text());
  }
  return { ...chat, stop };
}
