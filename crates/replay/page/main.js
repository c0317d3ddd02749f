import { Address } from "#address";
import { App } from "#app";
import { connectControls } from "#controls";
import { find, write } from "#dom";
import { connectKeys } from "#keys";
import { Recording } from "#recording";
import { connectSplitters } from "#splitters";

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
  connectSplitters();
  app.stage.fit([...first.agents.values(), ...last.agents.values()]);
  const address = new Address(app);
  app.views.push(address);
  address.apply();
  live?.follow(app);
  window.onhashchange = () => address.apply();
  find("notice", HTMLElement).hidden = true;
}

start().catch((error) => {
  write("notice", `This recording cannot be read: ${error}`);
  throw error;
});
