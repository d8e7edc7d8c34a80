// The suite starts a program for each scenario, all at once. This one only hands its part to the test.
import { request } from 'node:http';

const [stage, url] = process.argv.slice(2);
const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT: context } = process.env;

request(stage, { method: 'POST', agent: false }, (response) => {
  process.exitCode = response.statusCode === 200 ? 0 : 1;
  response.pipe(process.stderr);
}).end(JSON.stringify({ url, scenario, given: JSON.parse(context ?? '{}') }));
