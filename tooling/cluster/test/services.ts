import { startPostgres, startTemporal } from '../src/index.ts';

/** The servers that the tests share. A test that restarts one starts its own. */
export default async function setUp({ provide }) {
  const postgres = await startPostgres();
  const temporal = await startTemporal().catch(async (error) => {
    await postgres.remove();
    throw error;
  });
  provide('postgres', postgres.address);
  provide('temporal', temporal.address);
  return () => Promise.all([postgres.remove(), temporal.remove()]);
}
