import type { Delta, RuntimeEvent } from '@tollgate/types';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { ApiError, path, request } from './client.ts';
import type { CallAccount } from './shapes.ts';

const RECONNECT_PAUSE_MS = 1000;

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
    const leaving = new AbortController();
    const { signal } = leaving;

    async function read(): Promise<void> {
      const headers = { 'last-event-id': lastId.current };
      const { body } = await request(path`v1/sessions/${sessionId}/events?calls=true`, {
        headers,
        signal,
      });
      setFeed((before) => ({ ...before, draft: '', isReconnecting: false }));
      const text = body?.pipeThrough(new TextDecoderStream());
      const sink = new WritableStream<{ id?: string; event?: string; data: string }>({
        write({ id, event, data }) {
          if (event === 'error' || signal.aborted) return;
          lastId.current = id ?? lastId.current;
          const item: unknown = JSON.parse(data);
          setFeed((before) =>
            event === 'call'
              ? withCall(before, item as CallAccount)
              : heard(before, item as RuntimeEvent | Delta),
          );
        },
      });
      await text?.pipeThrough(new EventSourceParserStream()).pipeTo(sink);
    }

    async function readUntilLeft(): Promise<void> {
      for (;;) {
        const failure = await read().catch((error: unknown) => error);
        if (signal.aborted || (failure instanceof ApiError && !failure.isPassing)) return;
        setFeed((before) => ({ ...before, isReconnecting: true }));
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_PAUSE_MS));
      }
    }

    void readUntilLeft();
    return () => leaving.abort();
  }, [sessionId, isHidden]);

  return feed;
}
