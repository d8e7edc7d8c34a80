import { sessionFactoryContract } from '@tollgate/testing';
import { Credential } from '@tollgate/types';
import { test } from 'vitest';
import { SECRETS, testGateway } from './harness.ts';

async function remote({ script }) {
  const { factory, records } = await testGateway({ script });
  const reportsOf = ({ leaseId }) => records.show(leaseId).reports.map(({ content }) => content);
  return {
    factory: factory(),
    credential: new Credential(SECRETS.LEAD_TOKEN),
    stored: () => records.delegations({ all: true }).flatMap(reportsOf),
  };
}

test.for(sessionFactoryContract)('the remote factory: $name', ({ run }) => run(remote));
