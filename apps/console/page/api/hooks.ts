import { useState } from 'react';
import useSWR from 'swr';
import type { SWRConfiguration, SWRResponse } from 'swr';
import useSWRInfinite from 'swr/infinite';
import { get } from './client.ts';
import type { ApiError } from './client.ts';

/** How often what no event announces is asked for again. */
export const POLL_INTERVAL_MS = 3000;

/** An answer of the API, kept fresh. With no address, nothing is asked. */
export function useApi<Value>(
  address: string | undefined,
  options?: SWRConfiguration<Value, ApiError>,
): SWRResponse<Value, ApiError> {
  return useSWR<Value, ApiError>(address, get, options);
}

/** The pages of a list that have been loaded. */
export interface Pages<Item> {
  readonly items: Item[] | undefined;
  readonly error: ApiError | undefined;
  /** Missing once the last page is in. */
  readonly loadMore: (() => void) | undefined;
  readonly refresh: () => void;
}

interface Page<Item> {
  readonly items: Item[];
  readonly next?: string;
}

/** A paged list, polled. Its address must have a query already. */
export function usePages<Item>(address: string, refreshInterval = POLL_INTERVAL_MS): Pages<Item> {
  function addressAfter(_index: number, previous: Page<Item> | null): string | undefined {
    if (!previous) return address;
    return previous.next && `${address}&after=${encodeURIComponent(previous.next)}`;
  }
  const { data, error, size, setSize, mutate } = useSWRInfinite<Page<Item>, ApiError>(
    addressAfter,
    get,
    { refreshInterval, revalidateAll: true },
  );
  return {
    items: data?.flatMap(({ items }) => items),
    error,
    loadMore: data?.at(-1)?.next === undefined ? undefined : () => void setSize(size + 1),
    refresh: () => void mutate(),
  };
}

/** Something that a person sets off, one at a time, and what went wrong with it. */
export interface Action {
  readonly isBusy: boolean;
  readonly error: Error | undefined;
  readonly run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  function run(work: () => Promise<unknown>): void {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (error: unknown) => setState({ isBusy: false, error: error as Error }),
    );
  }
  return { isBusy: state.isBusy, error: state.error, run };
}
