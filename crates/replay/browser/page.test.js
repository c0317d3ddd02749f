// What the page shows is held to the command's own trace and event log of the same run.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { Harness, RATE } from "./harness.js";

let harness, events, trace;

before(async () => {
  harness = await Harness.start();
  harness.skirmish("run --seconds 60 --replay fight.html --events fight.jsonl --trace fight.csv");
  events = harness.lines("fight.jsonl").map((line) => JSON.parse(line));
  for (const event of events) event.tick = Math.round(event.t * RATE);
  const rows = harness.lines("fight.csv").map((line) => line.split(",").map(Number));
  trace = new Map(rows.map(([t, id, x, y, z]) => [`${Math.round(t * RATE)} ${id}`, [x, y, z]]));
});
after(() => harness?.stop());

const withPage = (...parts) => harness.withPage(...parts);

function distance(tick, one, other) {
  const [from, to] = [one, other].map((id) => trace.get(`${tick} ${id}`));
  return Math.hypot(...from.map((value, axis) => value - to[axis]));
}

test("a minute of the guardian fight is under 5 MB", (t) => {
  const { size } = statSync(harness.path("fight.html"));
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 5e6);
});

test("a scrubbed frame shows the branch and the blackboard of that tick", () =>
  withPage("fight.html", "", async (viewer, page) => {
    const branches = events.filter(({ kind, actor }) => kind === "branch" && actor > 0);
    for (const name of ["Melee", "Chase", "Strafe", "Close"]) {
      // A branch that is still active a tick later was not merely tried.
      const lasts = ({ actor, tick }, at) =>
        branches.find((next, index) => index > at && next.actor === actor)?.tick > tick + 1;
      const { actor, tick } = branches.findLast(
        (event, at) => event.name === name && lasts(event, at),
      );
      await viewer.fill("agent", actor);
      await viewer.fill("scrubber", tick + 1);
      assert.equal(await viewer.text("frame"), `frame ${tick + 1}`);
      assert.equal(await viewer.text("name"), `Guardian ${actor}`);
      assert.equal(await viewer.text("branch"), name);
      assert.deepEqual(await page.locator("#tree .active > .node b").allTextContents(), [name]);
      // A brain thinks before the bodies move, so it measures the tick before.
      const board = await viewer.table("Blackboard");
      assert.equal(board.TargetActor, "Hero 0");
      assert.ok(
        Math.abs(board.DistToTarget - distance(tick, actor, 0)) < 0.011,
        board.DistToTarget,
      );
    }
  }));

test("a click picks the body under the pointer, and a drag pans", () =>
  withPage("fight.html", "#frame=300&agent=2&zoom=3", async (viewer, page) => {
    await viewer.press("Escape");
    assert.equal(await viewer.text("name"), "Nobody is chosen");
    const { x, y, width, height } = await page.locator("#world").boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 150, y + height / 2 + 90);
    await page.mouse.up();
    await viewer.settle();
    await viewer.click("#world", { position: { x: width / 2 + 150, y: height / 2 + 90 } });
    assert.equal(await viewer.text("name"), "Guardian 2");
  }));

test("the last abort names its decorator, and leads to its tick", () =>
  withPage("fight.html", "", async (viewer, page) => {
    const aborts = events.filter(({ kind, actor }) => kind === "aborted" && actor === 1);
    const abort = aborts.findLast(({ tick }, at) => aborts[at + 1]?.tick > tick + 5);
    await viewer.fill("agent", 1);
    await viewer.fill("scrubber", abort.tick + 5);
    assert.ok((await viewer.text("abort")).includes(abort.decorator.split(", aborts")[0]));
    assert.equal(await page.locator("#tree .culprit").textContent(), abort.decorator);
    await viewer.click("#abort");
    assert.equal(await viewer.text("frame"), `frame ${abort.tick}`);
  }));

test("the event list filters and jumps", () =>
  withPage("fight.html", "", async (viewer, page) => {
    const hits = events.filter(({ kind }) => kind === "hit");
    await page.selectOption("#kind", "hit");
    await viewer.settle();
    await viewer.click(".event >> nth=1");
    assert.equal(await viewer.text("frame"), `frame ${hits[1].tick}`);
    assert.equal(await page.inputValue("#agent"), String(hits[1].actor));
    await viewer.press("n");
    assert.equal(
      await viewer.text("frame"),
      `frame ${hits.find(({ tick }) => tick > hits[1].tick).tick}`,
    );
    await viewer.fill("search", "no such words");
    assert.equal(await page.locator(".event").count(), 0);
    assert.equal(await viewer.text("no-events"), "No event matches the filters.");
  }));

test("keys step, play and switch overlays", () =>
  withPage("fight.html", "#frame=30&agent=1", async (viewer, page) => {
    await viewer.press("ArrowRight", "ArrowRight", "ArrowLeft");
    assert.equal(await viewer.text("frame"), "frame 31");
    // The guardian is still far from the hero, so no body covers the line of its sight.
    const shown = await viewer.picture("world");
    await viewer.press("2", "2");
    assert.notEqual(await viewer.picture("world"), shown);
    await viewer.press("2");
    assert.equal(await viewer.picture("world"), shown);
    await viewer.press("End", "Shift+ArrowLeft");
    assert.equal(await viewer.text("time"), "59.00 s");
    await page.keyboard.press("Space");
    await page.locator("#frame", { hasText: "frame 1800" }).waitFor();
  }));

test("names with HTML and a closing script tag show as typed", async () => {
  const name = "</script><img src=x onerror=alert(1)><b>&amp; \u00e9\u{1f6e1} <!--";
  harness.skirmish("new odd");
  const files = readdirSync(harness.path("odd"), { recursive: true });
  for (const file of files.filter((file) => file.endsWith(".ron"))) {
    const path = harness.path(`odd/${file}`);
    const text = readFileSync(path, "utf8");
    writeFileSync(path, text.replace(/"(Chase|Guardian|StrafeSpot)"/g, `"$1${name}"`));
  }
  harness.skirmish("run odd --seconds 1 --replay odd.html");
  await withPage("odd.html", "#frame=20&agent=2", async (viewer, page) => {
    assert.equal(await viewer.text("name"), `Guardian${name} 2`);
    assert.equal(await viewer.text("branch"), `Chase${name}`);
    assert.equal(await page.locator("#tree .active > .node b").textContent(), `Chase${name}`);
    assert.equal((await viewer.table("Blackboard"))[`StrafeSpot${name}`], "unset");
    assert.ok((await viewer.text("events")).includes(`Chase${name}`));
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a recording can be limited to some agents and to its end", () => {
  harness.skirmish("run --seconds 30 --replay end.html --replay-agents 0,3 --replay-last 5");
  return withPage("end.html", "", async (viewer) => {
    assert.equal(await viewer.text("census"), "2 agents");
    const start = parseFloat(await viewer.text("time"));
    assert.ok(start > 20 && start <= 25, String(start));
    await viewer.press("End");
    assert.equal(await viewer.text("frame"), "frame 900");
  });
});

test("a bare crowd says why an agent stands", () => {
  const floor = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n";
  const rows = "x,y,z,goal_x,goal_y,goal_z,radius,speed\n-5,0,0,5,0,0,0.4,2\n5,0,1,90,0,0,0.4,2\n";
  writeFileSync(harness.path("floor.obj"), floor);
  writeFileSync(harness.path("agents.csv"), rows);
  harness.skirmish("crowd floor.obj agents.csv --seconds 10 --replay crowd.html");
  return withPage("crowd.html", "#frame=60&agent=0", async (viewer) => {
    assert.equal(await viewer.text("branch"), "Moving");
    await viewer.press("End");
    assert.equal(await viewer.text("branch"), "Arrived");
    await viewer.press("]");
    assert.equal((await viewer.table("Movement"))["No route"], "nothing leads to its goal");
  });
});

/** Moves the scrubber to each of `frames` in turn, and gives what the clock then says. */
async function scrubThrough(frames) {
  const [scrubber, shown] = [document.getElementById("scrubber"), []];
  let drawn;
  const observer = new MutationObserver(() => document.body.ariaBusy === "false" && drawn());
  observer.observe(document.body, { attributes: true });
  for (const frame of frames) {
    scrubber.value = frame;
    scrubber.dispatchEvent(new Event("input"));
    await new Promise((resolve) => (drawn = resolve));
    shown.push(document.getElementById("frame").textContent);
  }
  observer.disconnect();
  return shown;
}

test("a minute of a battle of 500 opens and scrubs", async (t) => {
  harness.skirmish("run battle --enemies 500 --seconds 60 --replay battle.html");
  const start = await harness.processorTimes();
  await withPage("battle.html", "", async (viewer, page) => {
    const { size } = statSync(harness.path("battle.html"));
    t.diagnostic(`${size} bytes, opened in ${await harness.spentSince(start)} ms of CPU`);
    for (const [way, stride] of Object.entries({ drag: 5, jump: 737 })) {
      const frames = Array.from({ length: 100 }, (_, index) => (600 + index * stride) % 1800);
      const before = await harness.processorTimes();
      const shown = await page.evaluate(scrubThrough, frames);
      assert.deepEqual(
        shown,
        frames.map((frame) => `frame ${frame}`),
      );
      t.diagnostic(
        `${way}: ${(await harness.spentSince(before)) / frames.length} ms of CPU a move`,
      );
    }
    assert.equal(await viewer.text("census"), "500 agents");
  });
});
