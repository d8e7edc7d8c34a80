import type { OperationContext } from './operation.ts';

/** An HTTP request from a tool. */
export interface NetworkRequest {
  readonly url: string;
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Uint8Array;
  readonly maxBytes: number;
}

/** The response, after any redirects. */
export interface NetworkResponse {
  readonly url: string;
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly bytes: Uint8Array;
  readonly truncated: boolean;
}

/** The network, for tools. */
export interface NetworkService {
  /** Calls `checkUrl`, which throws to refuse, before following each redirect. */
  fetch(
    operation: OperationContext,
    request: NetworkRequest,
    checkUrl: (url: URL) => void,
  ): Promise<NetworkResponse>;
}
