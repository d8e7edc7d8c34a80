import assert from 'node:assert/strict';
import { assertFails } from '../contract.ts';
import type { ContractCase } from '../contract.ts';
import { open, subjectOf } from './subject.ts';
import type { SessionFactoryMaker } from './subject.ts';

export const leaseCases: readonly ContractCase<SessionFactoryMaker>[] = [
  {
    name: 'gives each execution one lease, which is plain data with no credential in it',
    async run(make) {
      const subject = await subjectOf(make);
      const { factory, operation, scope, lease } = await open(subject);
      assert.deepEqual(Object.keys(lease).sort(), ['expiresAtSeconds', 'leaseRef', 'revision']);
      assert.ok(lease.expiresAtSeconds * 1000 > Date.now());
      assert.ok(!subject.credential || !lease.leaseRef.includes(subject.credential.reveal()));
      const again = await factory.establishDelegation(operation(), scope, subject.credential);
      assert.deepEqual(again, lease);
      assert.notEqual((await open(subject)).lease.leaseRef, lease.leaseRef);
    },
  },
  {
    name: 'renews one revision at a time, and the sessions go on',
    async run(make) {
      const { factory, operation, lease, workspace } = await open(await subjectOf(make));
      const renewed = await factory.renewDelegation(operation(), lease);
      assert.equal(renewed.leaseRef, lease.leaseRef);
      assert.equal(renewed.revision, lease.revision + 1);
      assert.ok(renewed.expiresAtSeconds >= lease.expiresAtSeconds);
      assert.deepEqual(await factory.renewDelegation(operation(), lease), renewed);
      assert.equal(await workspace.resolve(operation(), '.'), '.');
    },
  },
  {
    name: "refuses another execution's lease",
    async run(make) {
      const subject = await subjectOf(make);
      const { factory, operation, scope } = await open(subject);
      const { lease } = await open(subject);
      const mismatch = { kind: 'forbidden', code: 'DELEGATION_EXECUTION_MISMATCH' } as const;
      await assertFails(factory.create(operation(), scope, { lease }), mismatch);
      await assertFails(factory.renewDelegation(operation(), lease), mismatch);
      await assertFails(factory.revokeDelegation(operation(), lease), mismatch);
    },
  },
  {
    name: 'refuses a malformed reference',
    async run(make) {
      const { factory, operation, scope, lease: own } = await open(await subjectOf(make));
      const lease = { ...own, leaseRef: '../nonsense' };
      const malformed = { kind: 'invalid', code: 'DELEGATION_REFERENCE_INVALID' } as const;
      await assertFails(factory.create(operation(), scope, { lease }), malformed);
      await assertFails(factory.renewDelegation(operation(), lease), malformed);
      await assertFails(factory.revokeDelegation(operation(), lease), malformed);
    },
  },
  {
    name: 'revokes a lease any number of times, and leaves other executions alone',
    async run(make) {
      const subject = await subjectOf(make);
      const { factory, operation, lease } = await open(subject);
      const other = await open(subject);
      await factory.revokeDelegation(operation(), lease);
      await factory.revokeDelegation(operation(), lease);
      assert.equal(await other.workspace.resolve(other.operation(), '.'), '.');
    },
  },
];
