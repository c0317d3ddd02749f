// The address, the floors, the panels, the keyboard and the event list, at 1280 by 720.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { Harness } from "./harness.js";

let harness, ambush;

/** Three storeys, 3 m apart, with an agent in the middle of each. `walled` ones have a wall. */
function recordTower(name, walled) {
  const lines = [];
  const face = (...corners) => lines.push(...corners.map((at) => `v ${at}`), "f -4 -3 -2 -1");
  for (const y of [0, 3, 6]) {
    // The upper storeys are far smaller than the ground.
    const half = y ? 3 : 30;
    const [low, high] = [-half, half];
    face(
      `${low} ${y} ${low}`,
      `${low} ${y} ${high}`,
      `${high} ${y} ${high}`,
      `${high} ${y} ${low}`,
    );
    if (walled.includes(y))
      face(`1.5 ${y} -2`, `1.5 ${y} 2`, `1.5 ${y + 2.9} 2`, `1.5 ${y + 2.9} -2`);
  }
  const agents = [0, 3, 6].map((y) => `0,${y},0,0,${y},-1,0.4,1`);
  writeFileSync(harness.path(`${name}.obj`), lines.join("\n"));
  writeFileSync(
    harness.path("tower.csv"),
    ["x,y,z,goal_x,goal_y,goal_z,radius,speed", ...agents].join("\n"),
  );
  harness.skirmish(`crowd ${name}.obj tower.csv --seconds 2 --replay ${name}.html`);
}

before(async () => {
  harness = await Harness.start();
  ambush = harness.record("ambush", 12);
  recordTower("tower", []);
  recordTower("walled", [0, 6]);
});
after(() => harness?.stop());

const withAmbush = (use) => harness.withPage("ambush.html", "#frame=300&agent=6", use);

/** The fragment, once it has been written with this in it. */
async function address(page, part) {
  await page.waitForFunction((part) => location.hash.includes(part), part);
  return page.evaluate(() => location.hash);
}

test("the address holds the frame, the agent, the view, the floor and the overlays", () =>
  harness.withPage("tower.html", "", async (viewer, page) => {
    await viewer.fill("agent", 1);
    await page.selectOption("#floor", { index: 2 });
    await viewer.press("z", "z", "d", "1", "Shift+ArrowRight");
    const [hash, frame] = [await address(page, "frame=30"), await viewer.text("frame")];
    assert.match(hash, /^#frame=30&agent=1&view=[-\d.,]+&floor=2&overlays=Paths:off$/);
    await harness.withPage("tower.html", hash, async (other, copy) => {
      assert.equal(await other.text("frame"), frame);
      assert.equal(await other.text("name"), "agent 1");
      assert.equal(await copy.inputValue("#floor"), "2");
      assert.equal(
        await copy.locator("#overlays :text('Paths')").getAttribute("data-scope"),
        "off",
      );
      await other.press("Escape");
      assert.equal(await address(copy, "agent=none"), hash.replace("agent=1", "agent=none"));
    });
  }));

test("each storey is seen alone, with its own agent, name and walls", async () => {
  const pictures = { tower: [], walled: [] };
  for (const [name, taken] of Object.entries(pictures)) {
    await harness.withPage(`${name}.html`, "", async (viewer, page) => {
      const floors = await page.locator("#floor option").allTextContents();
      assert.deepEqual(floors, [
        "All floors",
        "Floor 1 (0.0 m)",
        "Floor 2 (3.0 m)",
        "Floor 3 (6.0 m)",
      ]);
      for (const floor of [1, 2, 3]) {
        await viewer.go(`frame=0&agent=none&view=0,0,12&floor=${floor}`);
        taken.push(await viewer.picture("ground"));
        const unchosen = await viewer.picture("world");
        await viewer.fill("agent", floor % 3);
        assert.ok((await viewer.picture("world")) === unchosen, "another floor's agent shows");
        await viewer.click("#world");
        assert.equal(await viewer.text("name"), `agent ${floor - 1}`);
      }
    });
  }
  const isSame = pictures.tower.map((picture, at) => picture === pictures.walled[at]);
  assert.deepEqual(isSame, [false, true, false]);
});

test("bodies are drawn with their names", () =>
  withAmbush(async (viewer, page) => {
    await page.evaluate(() => {
      window.written = [];
      CanvasRenderingContext2D.prototype.fillText = (text) => window.written.push(text);
    });
    await viewer.press("z");
    const written = await page.evaluate(() => window.written);
    assert.ok(written.includes(await viewer.text("name")), String(written));
    assert.ok(written.filter((text) => /^[A-Z]\w+ \d+$/.test(text)).length > 3, String(written));
  }));

test("no line of the tree or the last abort is cut off, and no text is under 11 pixels", () =>
  withAmbush(async (viewer, page) => {
    await viewer.click("#unfold");
    const isCut = (all) => all.filter((it) => it.clientWidth && it.scrollWidth > it.clientWidth);
    const isTiny = (all) => all.filter((it) => parseFloat(getComputedStyle(it).fontSize) < 11);
    for (let agent = 0; agent < 10; agent++) {
      assert.equal(await page.locator("#tree .node:not(:visible)").count(), 0);
      assert.deepEqual(await page.locator("#tree, #tree div, #abort").evaluateAll(isCut), []);
      await viewer.press("]");
    }
    assert.deepEqual(await page.locator("body *").evaluateAll(isTiny), []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
  }));

test("the panels are resized by the pointer and by the keyboard", () =>
  withAmbush(async (viewer, page) => {
    const box = (id) => page.locator(`#${id}`).boundingBox();
    const [mind, log] = [await box("mind"), await box("log")];
    await page.mouse.move(mind.x, 300);
    await page.mouse.down();
    await page.mouse.move(mind.x - 200, 300);
    await page.mouse.up();
    assert.ok(Math.abs((await box("mind")).width - mind.width - 200) < 2);
    await page.locator("#split-bottom").focus();
    await viewer.press("ArrowUp", "ArrowUp");
    assert.ok(Math.abs((await box("log")).height - log.height - 48) < 2);
  }));

test("Tab gets through the page, keys pan, and a focused control keeps its own keys", () =>
  withAmbush(async (viewer, page) => {
    const focused = () => page.evaluate(() => document.activeElement.id);
    await page.locator("#mine").focus();
    const stops = [];
    for (let presses = 0; presses < 3; presses++) {
      await viewer.press("Tab");
      stops.push(await focused());
    }
    assert.deepEqual(stops, ["events", "back", "play"]);

    await page.locator("#mine").focus();
    await viewer.press("Space");
    assert.equal(await page.locator("#mine").getAttribute("aria-pressed"), "true");
    assert.equal(await viewer.text("frame"), "frame 300");
    await page.locator("#kind").focus();
    await viewer.press("f");
    assert.equal(await page.locator("#follow").getAttribute("aria-pressed"), "false");
    assert.match(await page.inputValue("#kind"), /^f/);

    await page.locator("#kind").blur();
    await viewer.go("frame=300&view=0,0,20");
    await viewer.press("d", "w");
    const [x, z] = (await address(page, "view=1.")).match(/view=([^&]*)/)[1].split(",");
    assert.ok(x > 0 && Number(z) === -x, `${x} ${z}`);
  }));

test("a click or a key picks that very event, and brings it and its agent into view", () =>
  harness.withPage("ambush.html", "#frame=1&view=500,500,10", async (viewer, page) => {
    // Every actor is spawned in the same frame.
    const lit = page.locator(".event.latest");
    await page.locator("#events").evaluate((list) => (list.scrollTop = 0));
    await viewer.click("#event-2");
    assert.equal(await lit.getAttribute("id"), "event-2");
    assert.equal(await viewer.text("name"), await lit.locator("span").nth(1).textContent());
    await viewer.click("#world");
    assert.equal(await page.inputValue("#agent"), "2");
    await page.locator("#events").focus();
    await viewer.press(...Array(10).fill("ArrowDown"));
    assert.equal(await lit.getAttribute("id"), "event-12");
    const [row, list] = [await lit.boundingBox(), await page.locator("#events").boundingBox()];
    assert.ok(row.y >= list.y && row.y + row.height <= list.y + list.height + 1);
    assert.ok((await viewer.text("picked")).endsWith(await lit.getAttribute("title")));
  }));

test("a name and a number in the filter find that agent alone", () =>
  withAmbush(async (viewer, page) => {
    const hits = ambush.filter(({ kind }) => kind === "hit");
    const raiders = ambush.filter(({ archetype }) => archetype === "Raider");
    await page.selectOption("#kind", "hit");
    for (const { actor: id } of raiders) {
      await viewer.fill("search", `raider ${id}`);
      const size = (rows) => Number(rows[0]?.ariaSetSize ?? 0);
      const own = hits.filter(({ actor, target }) => actor === id || target === id);
      assert.equal(await page.locator(".event").evaluateAll(size), own.length, `raider ${id}`);
    }
    assert.ok(hits.length > raiders.length);
  }));
