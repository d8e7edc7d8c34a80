import { currentToken, setToken } from './token.ts';

/** A refusal from the server, or the lack of an answer, which has the status 0. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  /** Whether asking again could help. */
  get isPassing(): boolean {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

/** An address in the API. What is put into it stays one segment, whatever it holds. */
export function path(fixed: TemplateStringsArray, ...values: string[]): string {
  return String.raw(fixed, ...values.map(encodeURIComponent));
}

interface Options extends Omit<RequestInit, 'headers'> {
  readonly headers?: Record<string, string>;
  readonly token?: string | null;
}

/** Sends a request with the token, and throws any refusal. A token that is refused signs out. */
export async function request(address: string, options: Options = {}): Promise<Response> {
  const { token = currentToken(), ...init } = options;
  const headers = { ...init.headers, authorization: `Bearer ${token ?? ''}` };
  const response = await fetch(address, { ...init, headers }).catch(() => {
    throw new ApiError(0, 'The server cannot be reached.');
  });
  if (response.ok) return response;
  if (response.status === 401 && token === currentToken()) setToken(null);
  const body = (await response.json().catch(() => ({}))) as { error?: { message: string } };
  throw new ApiError(response.status, body.error?.message ?? `The server said ${response.status}.`);
}

export async function get<Value>(address: string): Promise<Value> {
  return (await (await request(address)).json()) as Value;
}

export async function post<Value>(
  address: string,
  body: object = {},
  key?: string,
): Promise<Value> {
  const headers = { 'content-type': 'application/json', ...(key && { 'idempotency-key': key }) };
  const response = await request(address, { method: 'POST', headers, body: JSON.stringify(body) });
  return (await response.json()) as Value;
}
