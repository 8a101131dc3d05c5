// node mcp_client.js COMMAND...: makes the calls that stdin lists, and prints their results.
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const calls = await json(process.stdin);
const client = new Client({ name: "schemashim-tests", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args }));
try {
  // The client checks results only against schemas that it has listed.
  await client.listTools();
  const results = [];
  for (const [name, input] of calls) {
    const call = client.callTool({ name, arguments: input });
    results.push(await call.catch((error) => ({ rejected: error.message })));
  }
  console.log(JSON.stringify(results));
} finally {
  await client.close();
}
