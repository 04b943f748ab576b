// Opens the live report in a browser, and changes the broker under it. It is the command of `run`, and takes a browser's name.
const assert = require("node:assert/strict");
const { Kafka, logLevel } = require("kafkajs");
const { checkLayout, withBrowser } = require("./browsers");

const browser = process.argv[2];
const url = process.env.EMBEDDEDBROKER_CONTROL_URL;
const post = async (path, body) => (await fetch(url + path, { method: "POST", body: JSON.stringify(body) })).json();
const shows = (page, text, part = "body") =>
  page.waitForFunction((text, part) => document.querySelector(part).innerText.includes(text), { polling: 20 }, text, part);
const ORDERS = "[data-key=orders]";

let sent = 0;

async function sendAndSee(page) {
  await post("/topics/orders/records", { value: "tea" });
  await shows(page, `orders: ${++sent} record`);
}

async function recordsStayText(page) {
  const markup = "<img src=x onerror=\"document.title='run'\"><b>two  spaces</b>";
  await post("/topics/orders/records", { key: "42", value: markup, headers: { by: "</td>" } });
  sent++;
  await shows(page, markup);
  assert.equal(await page.$("img, b"), null);
}

async function followsAGroup(page) {
  const kafka = new Kafka({ clientId: "billing-service-in-the-eu-west-region-0123456789", brokers: [process.env.KAFKA_BOOTSTRAP_SERVERS], logLevel: logLevel.NOTHING });
  const consumer = kafka.consumer({ groupId: "billing" });
  await consumer.subscribe({ topic: "orders", fromBeginning: true });
  await consumer.run({ autoCommit: false, eachMessage: async () => {} });
  await post("/groups/billing/fail-next-commit", { optional: true });
  await shows(page, "lag 1");
  await shows(page, "never hit");
}

async function keepsFocusAndSections(page) {
  const row = "[data-key=rebalances]";
  while (!(await page.evaluate((row) => document.activeElement.matches(row + " summary"), row))) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await sendAndSee(page);
  assert.ok(await page.$(row + "[open] summary:focus"), "the row stays open and keeps the focus");

  // A topic that gets its first record moves ahead of this one.
  await page.focus(ORDERS + " summary");
  await page.keyboard.press("Enter");
  await post("/topics/invoices/records", { value: "bill" });
  await sendAndSee(page);
  assert.ok(await page.$(ORDERS + ":not([open]) summary:focus"), "the section stays closed and keeps the focus");
}

async function keepsAClickThatSpansAnUpdate(page, requests) {
  await page.hover(ORDERS + " summary");
  await page.mouse.down();
  await post("/groups/billing/fail-next-commit", { optional: true });
  const reports = () => requests.filter((each) => each.endsWith("/report")).length;
  for (const before = reports(); reports() < before + 2; ) await page.waitForRequest((each) => each.url().endsWith("/report"));
  await page.mouse.up();
  assert.ok(await page.$(ORDERS + "[open]"), "the click opens the section");
}

async function noticesAFrozenBroker(page) {
  process.kill(process.ppid, "SIGSTOP");
  try {
    await shows(page, "The broker does not answer. This is its last report.", "#state");
  } finally {
    process.kill(process.ppid, "SIGCONT");
  }
  await shows(page, "Live", "#state");
}

async function followsLinksWhilePaused(page) {
  const other = await post("/brokers", { name: "<b>ships</b>", topics: ["parcels"] });
  await shows(page, "<b>ships</b>", "nav");
  await page.click("#paused");
  await shows(page, "Paused", "#state");
  await page.click(`a[href="#${other.id}"]`);
  await shows(page, "parcels: 0 records");
  await page.click("#paused");

  await page.evaluate(() => getSelection().selectAllChildren(document.querySelector("h1")));
  await shows(page, "Paused", "#state");
  await page.click('a[href="#main"]');
  await shows(page, "orders: ");

  await page.click(`a[href="#${other.id}"]`);
  await shows(page, "parcels: 0 records");
  await fetch(other.controlUrl, { method: "DELETE" });
  await shows(page, "has been closed. This is its last report.", "#state");
}

async function showsNothingForAnUnknownBroker(page) {
  await page.evaluate(() => (location.hash = "99"));
  await shows(page, 'There is no broker "99".', "#state");
  assert.doesNotMatch(await page.$eval("body", (body) => body.innerText), /last report|records/);
}

withBrowser(browser, async (page, requests) => {
  await page.goto(url);
  await shows(page, "orders: 0 records");
  await recordsStayText(page);
  await followsAGroup(page);
  await checkLayout(page, browser, "live");
  await keepsFocusAndSections(page);
  await keepsAClickThatSpansAnUpdate(page, requests);
  await noticesAFrozenBroker(page);
  await followsLinksWhilePaused(page);
  await showsNothingForAnUnknownBroker(page);
  assert.deepEqual(requests.filter((each) => !each.startsWith(url)), []);
}).then(() => process.exit(0));
