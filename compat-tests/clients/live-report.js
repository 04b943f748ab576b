// Opens the live report in Chromium, and changes the broker under it.
const assert = require("node:assert");
const { execSync } = require("node:child_process");
const { Kafka, logLevel } = require("kafkajs");
const { chromium } = require("playwright-core");

const url = process.env.EMBEDDEDBROKER_CONTROL_URL;
const post = async (path, body) => (await fetch(url + path, { method: "POST", body: JSON.stringify(body) })).json();

async function main() {
  const browser = await chromium.launch({ executablePath: execSync("command -v chromium").toString().trim() });
  const page = await browser.newPage();
  const requests = [];
  const errors = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(url);
  await page.getByText("orders: 0 records").waitFor();

  const markup = "<img src=x onerror=\"document.title='run'\"><b>tea</b>";
  await post("/topics/orders/records", { key: "42", value: markup, headers: { by: "</td>" } });
  await page.getByRole("cell", { name: markup }).waitFor();
  assert.equal(await page.locator("img, b").count(), 0);

  const consumer = new Kafka({ brokers: [process.env.KAFKA_BOOTSTRAP_SERVERS], logLevel: logLevel.NOTHING }).consumer({ groupId: "billing" });
  await consumer.subscribe({ topic: "orders", fromBeginning: true });
  await consumer.run({ autoCommit: false, eachMessage: async () => {} });
  await post("/groups/billing/fail-next-commit", { optional: true });
  await page.getByRole("heading", { name: 'Group "billing"' }).waitFor();
  await page.getByText("lag 1").first().waitFor();
  await page.getByRole("listitem").filter({ hasText: "never hit" }).waitFor();
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT, fullPage: true });

  const other = await post("/brokers", { topics: ["parcels"] });
  await page.getByRole("link", { name: "Broker " + other.id }).click();
  await page.getByText("parcels: 0 records").waitFor();
  assert.deepEqual(errors, []);
  await fetch(other.controlUrl, { method: "DELETE" });
  await page.getByText("This is its last report").waitFor();

  assert.deepEqual(requests.filter((each) => !each.startsWith(url)), []);
  await browser.close();
  process.exit(0);
}

main();
