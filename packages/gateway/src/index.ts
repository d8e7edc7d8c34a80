export { startGateway } from './gateway.ts';
export type { Gateway, GatewayOptions } from './gateway.ts';
export { openGatewayRecords } from './records.ts';
export type { GatewayRecords } from './records.ts';
export type { AuditEntry, AuditQuery } from './store/audit.ts';
export type { Delegation, DelegationQuery } from './store/delegations.ts';
