/** Next.js calls this once, before any request. The agent then goes on with interrupted work. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === 'nodejs') await import('./support/agent.ts');
}
