// The official TypeScript client: node oauth_client.mjs MCP_URL [METADATA_DOCUMENT_URL]
// It prints a line of JSON for each step. Given a page to open, the test answers with where the browser ended up.
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [mcpUrl, clientMetadataUrl] = process.argv.slice(2);
const input = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const say = (message) => console.log(JSON.stringify(message));
const hear = async () => (await input.next()).value;

const kept = {};
const redirectUrl = "http://127.0.0.1:7777/callback";
const authProvider = {
  redirectUrl,
  clientMetadataUrl,
  clientMetadata: { client_name: "TypeScript client", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  invalidateCredentials: (what) => void delete kept[what],
  redirectToAuthorization: (url) => say({ open: url }),
};

async function addTodo(title) {
  const client = new Client({ name: "interop", version: "1" });
  const transport = new StreamableHTTPClientTransport(new URL(mcpUrl), { authProvider });
  try {
    await client.connect(transport);
  } catch (error) {
    if (!(error instanceof UnauthorizedError)) throw error;
    await transport.finishAuth(new URL(await hear()).searchParams);
    return addTodo(title);
  }
  const result = await client.callTool({ name: "add_todo", arguments: { title } });
  await client.close();
  say({ added: result.structuredContent.tasks[0].title, client_id: kept.client.client_id, ...kept.tokens });
}

for (let title; (title = await hear()); ) {
  if (kept.tokens) kept.tokens.access_token = "lapsed"; // so that every later call has to refresh
  await addTodo(title);
}
