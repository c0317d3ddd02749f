import { App } from "#app";
import { connectControls } from "#controls";
import { find, write } from "#dom";
import { connectKeys } from "#keys";
import { Recording } from "#recording";

/**
 * Applies the URL's fragment, as in `fight.html#frame=300&agent=2&zoom=2`.
 * @param {App} app
 */
function applyFragment(app) {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const [frame, agent, zoom] = ["frame", "agent", "zoom"].map((name) =>
    parseFloat(wanted.get(name) ?? ""),
  );
  if (agent >= 0) app.choices.agent = agent;
  if (zoom > 0) {
    app.stage.fit(app.snapshot.agents.values());
    app.stage.camera.setScale(app.stage.camera.scale * zoom);
    app.choices.isFollowing = true;
  }
  app.pauseAt(frame >= 0 ? frame - app.recording.header.dropped : app.player.frame);
}

async function start() {
  const source = find("recording", HTMLScriptElement);
  const packed = JSON.parse(source.text);
  // A page that a game serves has no recording in it.
  const live = packed ? null : await (await import("#live")).connect();
  const recording = live?.recording ?? (await Recording.open(packed));
  source.remove();
  write("title", recording.header.title);
  document.title = `${recording.header.title} \u00b7 Skirmish`;
  if (!recording.times.length) return write("notice", "Nothing was recorded.");
  const [first, last] = await Promise.all(
    [0, recording.times.length - 1].map((frame) => recording.read(frame)),
  );
  const app = new App(recording, first);
  // Agent 0 is usually the player, so another agent's tree is more useful to start on.
  const ids = [...first.agents.keys()];
  app.choices.agent = ids.at(recording.header.trees.length > 1 ? -1 : 0) ?? null;
  connectControls(app);
  connectKeys(app);
  app.stage.fit([...first.agents.values(), ...last.agents.values()]);
  applyFragment(app);
  live?.follow(app);
  window.onhashchange = () => applyFragment(app);
  find("notice", HTMLElement).hidden = true;
}

start().catch((error) => {
  write("notice", `This recording cannot be read: ${error}`);
  throw error;
});
