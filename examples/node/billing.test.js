// A broker for each test. Run with: java -jar embedded-broker.jar run -- npm test
const assert = require("node:assert/strict");
const { afterEach, beforeEach, test } = require("node:test");
const billing = require("./billing");

let broker;
let stop;

async function call(method, url, body) {
  const response = await fetch(url, { method, body: JSON.stringify(body) });
  const answer = await response.json();
  assert.ok(response.ok, answer.error);
  return answer;
}

const post = (path, body) => call("POST", broker.controlUrl + path, body);

beforeEach(async (t) => {
  broker = await call("POST", process.env.EMBEDDEDBROKER_CONTROL_URL + "/brokers", { name: t.name, topics: ["orders", "invoices"] });
  stop = await billing.start(broker.bootstrapServers);
});

afterEach(async (t) => {
  await stop();
  // This fails the test if a fault never hit. For a test that failed, `run` prints the report and writes its page.
  await call("DELETE", `${broker.controlUrl}?failed=${!t.passed}`);
});

test("bills an order", async () => {
  await post("/topics/orders/records", { key: "42", value: "tea" });

  const [invoice] = await post("/topics/invoices/await");
  assert.equal(invoice.value, "bill for tea");
});

test("bills again when a rebalance comes before the commit", async () => {
  await post("/groups/billing/rebalance-before-next-commit");
  await post("/topics/orders/records", { key: "42", value: "tea" });

  const invoices = await post("/topics/invoices/await", { count: 2 });
  assert.deepEqual(invoices.map((invoice) => invoice.key), ["42", "42"]);
});
