// node profile.mjs <file.cpuprofile>...  Main-thread self time by package and by function, idle time left out.
// Only the second half of a profile is read, which skips start-up.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const area = ({ url, functionName }) =>
  /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(url)?.[1] ??
  /^node:internal\/(?:deps\/)?([^/]+)/.exec(url)?.[1].replace(/^/, 'node:') ??
  (url ? basename(url) : functionName.startsWith('(') ? functionName : '(native)');

for (const file of process.argv.slice(2)) {
  const { nodes, samples } = JSON.parse(readFileSync(file, 'utf8'));
  const frames = new Map(nodes.map((node) => [node.id, node.callFrame]));
  const busy = samples
    .slice(samples.length >> 1)
    .map((id) => frames.get(id))
    .filter((frame) => frame.functionName !== '(idle)');
  const top = (key) =>
    [...Map.groupBy(busy, key)]
      .sort((a, b) => b[1].length - a[1].length)
      .slice(0, 8)
      .map(([name, hits]) => `${name} ${Math.round((100 * hits.length) / busy.length)}%`)
      .join(', ');
  console.log(
    `${basename(file)}\n  packages: ${top(area)}\n  functions: ${top((frame) => `${frame.functionName || 'anonymous'} [${area(frame)}]`)}`,
  );
}
