// Drives `rungcheck mcp` with the official client, which holds every result to the
// tool's output schema, and prints what came back.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [binary, sellers, url, token] = process.argv.slice(2);
const client = new Client({ name: 'buying-agent', version: '1' });
const errors: string[] = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(
  new StdioClientTransport({ command: binary, args: ['mcp', '--allow-private', '--sellers', sellers], env: { SELLER_TOKEN: token } }),
);

const check = (product_id: string, rung: number) =>
  client.callTool({ name: 'check_product', arguments: { url, product_id, rung, budget: '50000 USD' } });
const seen = {
  tools: (await client.listTools()).tools,
  score: await client.callTool({ name: 'score_seller', arguments: { url } }),
  checks: await Promise.all([check('ctv_prime', 4), check('bare', 2), check('ctv_prime', 5), check('misspelt', 1)]),
  rule: await client.callTool({ name: 'explain_rule', arguments: { id: 'tolerances' } }),
  refused: await client.callTool({ name: 'score_seller', arguments: { url, token } }),
  errors,
};
await client.close();
console.log(JSON.stringify(seen));
