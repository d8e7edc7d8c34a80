// node chart.mjs <loop20 result> > chart.svg     Draws a result's CPU time per step as bars.
import { readFileSync } from 'node:fs';
import { median } from './table.mjs';

const [WIDTH, ROW, LEFT, TOP] = [640, 26, 130, 44];
const LABELS = { floor: 'bare loop', 'floor-durable': 'bare loop + fsync' };

const bars = JSON.parse(readFileSync(process.argv[2], 'utf8'))
  .entries.map(({ name, samples }) => ({
    name,
    ms: median(samples.map(({ cpu, steps }) => cpu / steps)),
  }))
  .sort((left, right) => left.ms - right.ms);
const scale = (WIDTH - LEFT - 56) / bars.at(-1).ms;

function draw({ name, ms }, index) {
  const [y, width] = [TOP + index * ROW, Math.round(ms * scale)];
  const fill = name === 'tollgate' ? '#0b7a5b' : '#a8b0b8';
  return [
    `<text x="${LEFT - 8}" y="${y + 14}" text-anchor="end">${LABELS[name] ?? name}</text>`,
    `<rect x="${LEFT}" y="${y}" width="${width}" height="18" fill="${fill}"/>`,
    `<text x="${LEFT + width + 6}" y="${y + 14}">${ms.toFixed(2)}</text>`,
  ].join('');
}

const height = TOP + bars.length * ROW + 8;
console.log(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="24" font-weight="bold">CPU milliseconds per step, in runs of 20 steps (less is better)</text>
${bars.map(draw).join('\n')}
</svg>`);
