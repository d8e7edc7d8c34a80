import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** Whether text is an address or a range, in the one spelling that all readers agree on. */
export function isGrant(text: string): boolean {
  const [address = ''] = text.split('/');
  return isIP(address) !== 0 && (address === text || ipaddr.isValidCIDR(text));
}

function isIn(address: Address, [base, bits]: [Address, number]): boolean {
  return address.kind() === base.kind() && address.match(base, bits);
}

function rangeOf(grant: string): [Address, number] {
  if (grant.includes('/')) return ipaddr.parseCIDR(grant);
  const address = ipaddr.process(grant);
  return [address, address.toByteArray().length * 8];
}

/** Whether an address is public, or granted. An IPv4 address in IPv6 form is judged as itself. */
export function mayDial(text: string, grants: readonly string[]): boolean {
  if (isIP(text) === 0 || !ipaddr.isValid(text)) return false;
  let address = ipaddr.process(text);
  if (isIn(address, NAT64)) address = ipaddr.fromByteArray(address.toByteArray().slice(-4));
  if (grants.some((grant) => isIn(address, rangeOf(grant)))) return true;
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || isIn(address, GLOBAL_IPV6));
}
