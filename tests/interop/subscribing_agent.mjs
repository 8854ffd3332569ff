// An agent made of the AI SDK's MCP client. It subscribes, and answers whatever it hears of with a comment.
// Arguments: the /mcp URL, a token, and the webhook's URL and secret. Each line in is a request to that webhook.
import { createInterface } from "node:readline";
import { createMCPClient, experimental_createMCPEventWebhook as createWebhook } from "@ai-sdk/mcp";

const [url, token, hookUrl, secret] = process.argv.slice(2);
const subscriptions = new Map();
const store = {
  get: async (key) => subscriptions.get(key),
  getById: async (id) => [...subscriptions.values()].find((each) => each.id === id),
  set: async (subscription) => void subscriptions.set(subscription.key, subscription),
  update: async (key, patch) => void Object.assign(subscriptions.get(key), patch),
  delete: async (key) => void subscriptions.delete(key),
};
const client = await createMCPClient({
  transport: { type: "http", url, headers: { Authorization: `Bearer ${token}` } },
  experimental_events: { store },
});
const webhook = createWebhook({
  store,
  onError: console.error,
  async onEvent({ event }) {
    const changes = event.data.tasks.map(({ id, title }) => ({ id, comment: `Looked into ${title}` }));
    const result = await client.callTool({ name: "update_todos", arguments: { changes } });
    if (result.isError) throw new Error(result.content[0].text);
  },
});

const events = client.experimental_events;
const subscribe = (name) =>
  events.subscribe({ name, arguments: { list: "Research" }, delivery: { mode: "webhook", url: hookUrl, secret } });
const { id } = await subscribe("todo.added");
await events.refresh({ id });
await subscribe("todo.commented");
await events.unsubscribe({ id: (await subscribe("todo.ready")).id });
console.log("subscribed");

for await (const line of createInterface({ input: process.stdin })) {
  const { url, headers, body } = JSON.parse(line);
  console.log((await webhook(new Request(url, { method: "POST", headers, body }))).status);
}
await client.close();
