import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, readlinkSync } from 'node:fs';

/**
 * A process id means something only in one `place`: one boot of one machine, in one namespace.
 * The start time tells the process from a later one that was given the same id.
 */
interface Identity {
  readonly place: string;
  readonly startTime: string;
}

let identity: Identity | undefined;

function readProcess(pid: number): { startTime: string; ended: boolean } {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The fields of proc(5) from the third on. The second is a name that can hold any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, threads, startTime = ''] = [fields[0], fields[17], fields[19]];
  return { startTime, ended: state === 'Z' && threads === '1' };
}

function identify(): Identity {
  // Without a /proc that shows our own namespace, we are in a place that nobody else can match.
  const unplaced = { place: randomBytes(8).toString('hex'), startTime: '0' };
  try {
    if (readlinkSync('/proc/self') !== String(process.pid)) return unplaced;
    const place = createHash('sha256')
      .update(readFileSync('/proc/sys/kernel/random/boot_id'))
      .update(readlinkSync('/proc/self/ns/pid'));
    // A time namespace shifts the start times that we read.
    if (existsSync('/proc/self/ns/time')) place.update(readlinkSync('/proc/self/ns/time'));
    const { startTime } = readProcess(process.pid);
    return { place: place.digest('hex').slice(0, 16), startTime };
  } catch {
    return unplaced;
  }
}

/** Names this process without naming its host. */
export function ownHolder(): string {
  identity ??= identify();
  return `${process.pid}.${identity.startTime}.${identity.place}`;
}

/** True only if the holder's process has certainly ended. */
export function isGone(holder: string): boolean {
  identity ??= identify();
  const [, pid, startTime, place] = /^([1-9]\d*)\.(\d+)\.(\w+)$/.exec(holder) ?? [];
  if (place !== identity.place || holder === ownHolder()) return false;
  try {
    const found = readProcess(Number(pid));
    return found.ended || found.startTime !== startTime;
  } catch {
    // /proc may hide other users' processes, so its silence is not enough.
    return !exists(Number(pid));
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
