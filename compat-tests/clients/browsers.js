// Starts Chromium with the light theme or Firefox with the dark one, and checks how a page is laid out.
const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const puppeteer = require("puppeteer-core");

const WIDTHS = [390, 1200];

async function withBrowser(name, work) {
  const firefox = name === "firefox";
  const browser = await puppeteer.launch({
    browser: firefox ? "firefox" : "chrome",
    executablePath: execSync(firefox ? "command -v firefox-esr || command -v firefox" : "command -v chromium").toString().trim(),
    args: !firefox && process.getuid?.() === 0 ? ["--no-sandbox"] : [],
    extraPrefsFirefox: { "layout.css.prefers-color-scheme.content-override": 0 },
    timeout: 120_000,
  });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    const requests = [];
    const errors = [];
    page.on("request", (request) => request.url().startsWith("data:") || requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error));
    await work(page, requests);
    assert.deepEqual(errors, []);
  } finally {
    await browser.close();
  }
}

// Runs in the page.
function layoutFaults(dark) {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page is ${root.scrollWidth} px wide`);
  const red = Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
  if (red < 128 !== dark) faults.push("the page ignores the theme");
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (!text.parentElement.checkVisibility() || text.parentElement.closest("code, pre, svg")) continue;
    // A name that is longer than a line has to break somewhere.
    for (const word of text.data.replace(/\S{28,}/g, (name) => " ".repeat(name.length)).matchAll(/\w{2,}/g)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const boxes = [...range.getClientRects()].filter((box) => box.width > 0);
      if (boxes.some((box) => box.top > boxes[0].top + 2)) faults.push(`"${word}" is broken`);
      if (boxes.some((box) => box.height < 11)) faults.push(`"${word}" is too small`);
    }
  }
  for (const label of document.querySelectorAll(".label span")) {
    if (label.getBoundingClientRect().left < label.parentElement.getBoundingClientRect().left - 1) faults.push(`"${label.textContent}" is cut`);
  }
  return faults;
}

// With SCREENSHOTS set to a folder, it also leaves pictures there.
async function checkLayout(page, browser, name) {
  for (const width of WIDTHS) {
    await page.setViewport({ width, height: 900 });
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${browser}-${width}.png`, fullPage: true });
    assert.deepEqual(await page.evaluate(layoutFaults, browser === "firefox"), [], `${name} at ${width} px`);
  }
}

module.exports = { checkLayout, withBrowser };
