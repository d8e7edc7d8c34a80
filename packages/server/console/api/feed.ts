import type { Delta, RuntimeEvent } from '@tollgate/types';
import type { CallAccount } from '@tollgate/types/internal';
import { EventSource } from 'eventsource';
import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { addressOf, ApiError, request } from './client.ts';

/** A session as it happens. */
export interface Feed {
  readonly events: readonly RuntimeEvent[];
  /** By id. A call of the model's has none until something happens to it. */
  readonly calls: ReadonlyMap<string, CallAccount>;
  /** The text of the response in progress. */
  readonly draft: string;
  readonly isReconnecting: boolean;
}

function heard(feed: Feed, item: RuntimeEvent | Delta): Feed {
  if (item.type === 'text_delta') return { ...feed, draft: feed.draft + item.text };
  if (item.type === 'response_reset') return { ...feed, draft: '' };
  if (!('id' in item)) return feed;
  // What people send arrives in the middle of a response, and does not end it.
  const draft = 'inboxSequence' in item ? feed.draft : '';
  return { ...feed, draft, events: [...feed.events, item] };
}

function withCall(feed: Feed, call: CallAccount): Feed {
  return { ...feed, calls: new Map(feed.calls).set(call.id, call) };
}

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** Follows one session, across restarts of the server. Use it under that session's `key`. */
export function useFeed(sessionId: string): Feed {
  const [feed, setFeed] = useState<Feed>({
    events: [],
    calls: new Map(),
    draft: '',
    isReconnecting: false,
  });
  const lastId = useRef('0');
  // A browser has six connections to a server, and hidden tabs must not hold them all.
  const isHidden = useSyncExternalStore(onVisibility, () => document.hidden);

  useEffect(() => {
    if (isHidden) return;
    const address = addressOf('GET /v1/sessions/:id/events', {
      params: { id: sessionId },
      query: { calls: 'true' },
    });
    // The browser's own EventSource cannot send a token, or start from a given event.
    const source = new EventSource(address, {
      async fetch(url, { signal }: Pick<RequestInit, 'signal'>) {
        try {
          return await request(url, { signal, headers: { 'last-event-id': lastId.current } });
        } catch (error) {
          if (error instanceof ApiError && !error.isPassing) source.close();
          throw error;
        }
      },
    });
    source.onopen = () => setFeed((before) => ({ ...before, draft: '', isReconnecting: false }));
    source.onerror = () => setFeed((before) => ({ ...before, isReconnecting: true }));
    source.onmessage = ({ data, lastEventId }: MessageEvent<string>) => {
      lastId.current = lastEventId || lastId.current;
      setFeed((before) => heard(before, JSON.parse(data) as RuntimeEvent | Delta));
    };
    source.addEventListener('call', ({ data }: MessageEvent<string>) =>
      setFeed((before) => withCall(before, JSON.parse(data) as CallAccount)),
    );
    return () => source.close();
  }, [sessionId, isHidden]);

  return feed;
}
