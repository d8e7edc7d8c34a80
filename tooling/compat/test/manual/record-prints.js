// Loaded before a program, to keep what it prints as values.
import { appendFileSync } from 'node:fs';

const record = (values) => appendFileSync(process.env.PRINTS, `${JSON.stringify(values)}\n`);
console.log = (...values) => record(values);
console.dir = (value) => record([value]);
