import { expect, test } from 'vitest';
import { mayDial } from '../src/network/address.ts';

const words = (text) => text.trim().split(/\s+/);

test.each(
  words(`
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.255.254 169.254.0.1 172.16.0.1
    172.31.255.255 192.0.0.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fc00::1 fd12::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1
    ::7f00:1 64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1::1 2001::1 2001:db8::1
    127.1 0x7f000001 2130706433 010.0.0.1 localhost`),
)('%s is refused', (address) => expect(mayDial(address, [])).toBe(false));

test.each(
  words('1.2.3.4 100.128.0.1 172.15.255.255 172.32.0.1 2600::1 ::ffff:1.2.3.4 64:ff9b::102:304'),
)('%s is public', (address) => expect(mayDial(address, [])).toBe(true));

test('a grant covers its address or range, in either form, and no more', () => {
  const grants = ['127.0.0.1', '10.1.0.0/16', 'fd00::/64'];
  const addresses = words(`
    127.0.0.1 ::ffff:127.0.0.1 10.1.255.1 fd00::5 127.0.0.2 ::1 10.2.0.1 fd00:0:0:1::5`);
  expect(addresses.filter((address) => mayDial(address, grants))).toEqual(addresses.slice(0, 4));
});
