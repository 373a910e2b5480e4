// Opens reports in Chromium: `node check.js CHROMIUM FOLDER`. `../report` writes them.

import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, reports] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });

/**
 * Checks that a report is sound in itself, and then whatever `inspect` checks.
 * @param {string} example
 * @param {(page: import("playwright-core").Page) => Promise<void>} inspect
 * @returns {Promise<void>}
 */
async function check(example, inspect) {
  const page = await browser.newPage({ offline: true });
  const address = pathToFileURL(join(reports, example, "report.html")).href;
  /** @type {string[]} */
  const complaints = [];
  // Chromium reports a malformed SVG attribute on the console.
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => request.url() === address || complaints.push(request.url()));
  await page.goto(address);
  await inspect(page);
  for (const width of [1280, 420]) {
    await page.setViewportSize({ width, height: 800 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
  assert.deepEqual(complaints, []);
  await page.close();
}

try {
  await check("treatment_centre", async (page) => {
    const marks = {
      summary: ".line",
      sweeps: ".line",
      series: ".band",
      histograms: ".band",
      resources: ".dot",
      diagrams: ".arrow",
      timeline: ".bar",
    };
    for (const [section, mark] of Object.entries(marks)) {
      const box = await page.locator(`#${section} ${mark}`).first().boundingBox();
      assert.ok(box && box.width > 0, `nothing is drawn in ${section}`);
    }
  });

  for (const example of await readdir(reports)) {
    await check(example, async (page) => assert.ok(await page.locator("#summary").isVisible()));
  }

  await check("schelling", async (page) => {
    const shown = page.locator(".still:visible");
    const first = await shown.innerHTML();
    await page.getByRole("slider").press("End");
    assert.equal(await page.locator("output").innerText(), "20");
    assert.equal(await shown.count(), 1);
    assert.notEqual(await shown.innerHTML(), first);
  });
} finally {
  await browser.close();
}
console.log("The reports are sound in Chromium");
