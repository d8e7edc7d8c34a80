/** Whether a host is this machine's own, and so may be spoken to without TLS. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host);
}
