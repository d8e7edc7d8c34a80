import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { mkdtemp, rm, unlink } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** A real pipe. Node's own are sockets, on which `echo x > /dev/stderr` fails. */
export async function openPipe(): Promise<{ readonly reader: Socket; readonly writerFd: number }> {
  const folder = await mkdtemp(join(tmpdir(), 'tollgate-'));
  try {
    const path = join(folder, 'output');
    await promisify(execFile)('mkfifo', [path], {
      env: { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' },
    });
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writerFd = openSync(path, constants.O_WRONLY);
    // `rm` would stat the pipe, and until the next stat Node's module loader then follows no links.
    await unlink(path);
    return { reader: new Socket({ fd, writable: false }), writerFd };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
