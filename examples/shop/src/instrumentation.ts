/** Takes up what a restart has interrupted, with no wait for a request. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === 'nodejs') (await import('./support/agent.ts')).support();
}
