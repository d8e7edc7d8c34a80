import { useChat, type UseChatHelpers } from '@ai-sdk/react';
import { DefaultChatTransport, type UIMessage } from 'ai';
import useSWR from 'swr';

export type Message = UIMessage<{ sequence: number; status: string }>;
const api = '/support/v1/chat';

export function useSupport(id: string): UseChatHelpers<Message> {
  const chat = useChat<Message>({ id, transport: new DefaultChatTransport({ api }) });
  // An approval can come at any time, so between replies the page asks what is new.
  const after = chat.messages.findLast(({ metadata }) => metadata)?.metadata?.sequence ?? 0;
  useSWR(['ready', 'error'].includes(chat.status) && `${api}/${id}?after=${after}`, read, {
    refreshInterval: 2000,
    onSuccess: (history) => history && chat.setMessages(history.messages),
  });
  return { ...chat, stop: () => fetch(`${api}/${id}/stop`, { method: 'POST' }).then(() => {}) };
}

const read = (url: string): Promise<{ messages: Message[] } | undefined> =>
  fetch(url).then((response) => (response.status === 200 ? response.json() : undefined));
