// What one would script on the official MCP SDK: five calls for each address on standard
// input, with nothing scored or saved. Its argument is how many at once.
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const addresses = readFileSync(0, 'utf8').trim().split('\n').values();

async function work() {
  for (const address of addresses) {
    const client = new Client({ name: 'script', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(new URL(address)));
    await client.listTools();
    await client.callTool({ name: 'get_adcp_capabilities', arguments: {} });
    const reply = await client.callTool({ name: 'get_products', arguments: { buying_mode: 'wholesale' } });
    if (!reply.structuredContent.products.length) throw new Error(`no products from ${address}`);
    await client.close();
  }
}

await Promise.all(Array.from({ length: Number(process.argv[2]) }, work));
