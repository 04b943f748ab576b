// Opens saved pages at both widths, and every section of them by keyboard. Takes a browser's name, and files.
const assert = require("node:assert/strict");
const { basename } = require("node:path");
const { pathToFileURL } = require("node:url");
const { checkLayout, withBrowser } = require("./browsers");

const [browser, ...files] = process.argv.slice(2);

withBrowser(browser, async (page, requests) => {
  assert.notEqual(files.length, 0);
  for (const file of files) {
    await page.goto(pathToFileURL(file).href);
    await checkLayout(page, browser, basename(file, ".html"));
    const closed = () => page.$$eval("details:not([open])", (all) => all.length);
    const mostStops = await page.$$eval("summary, a, div, pre", (all) => all.length);
    for (let stop = 0; stop < mostStops && (await closed()) > 0; stop++) {
      await page.keyboard.press("Tab");
      if (await page.evaluate(() => document.activeElement.matches("details:not([open]) > summary"))) await page.keyboard.press("Enter");
    }
    assert.equal(await closed(), 0, "sections that the keyboard does not reach");
    const hiddenTips = await page.$$eval("[title]", (all) => {
      const shown = document.body.innerText;
      return all.filter((each) => !each.matches(".label") && !shown.includes(each.title)).map((each) => each.title);
    });
    assert.deepEqual(hiddenTips, [], "tool tips that need a mouse");
    await checkLayout(page, browser, basename(file, ".html") + "-open");
    assert.equal(await page.$$eval("script, img, b", (all) => all.length), 0, "a user's text became markup");
  }
  assert.deepEqual(requests.filter((url) => !url.startsWith("file:")), []);
});
