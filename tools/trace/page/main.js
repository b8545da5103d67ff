// Puts the panes together, and connects the controls, the keys and the address bar to the view.
"use strict";

const PLAY_MILLISECONDS = 700;
let player = null;

function build() {
  const {launch} = view;
  buildSummary(launch);
  buildNotices(launch);
  buildThreads(launch);
  buildMemory(launch);
  sourcePane.source = null;
}

function paintControls() {
  const position = positionInReach(), count = stepsInReach().length;
  Object.assign(byId("slider"), {max: count, value: position});
  byId("position").value =
      position ? `step ${grouped(position)} of ${grouped(count)}` : counted(count, "step");
  byId("back").disabled = byId("overview").disabled = !view.step;
  byId("forward").disabled = position === count;
  byId("one-warp").checked = view.oneWarp;
  byId("play").textContent = player ? "Pause" : "Play";
}

function paint() {
  paintThreads();
  paintMemory();
  paintSource();
  paintDetails();
  paintControls();
}

function setPlaying(isPlaying) {
  clearInterval(player);
  player = !isPlaying ? null : setInterval(() => {
    if (positionInReach() < stepsInReach().length)
      move(1);
    else
      setPlaying(false);
  }, PLAY_MILLISECONDS);
  paintControls();
}

function setOneWarp(oneWarp) {
  view.oneWarp = oneWarp;
  paint();
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light" : "Dark";
  if (view.launch) paint();
}

function moveThread(distance) {
  const {launch, thread} = view;
  chooseThread(new Thread(launch, thread.blockIndex,
                          clamp(thread.number + distance, 0, launch.threadCount - 1)));
}

const KEYS = new Map(Object.entries({
  ArrowRight: () => move(1),
  ArrowLeft: () => move(-1),
  PageDown: () => move(20),
  PageUp: () => move(-20),
  Home: () => showPosition(1),
  End: () => showPosition(Infinity),
  Escape: () => showStep(null),
  ArrowDown: () => moveThread(1),
  ArrowUp: () => moveThread(-1),
  p: () => setPlaying(!player),
  w: () => setOneWarp(!view.oneWarp),
}));

function connectControls() {
  const on = (id, type, action) => byId(id).addEventListener(type, action);
  on("overview", "click", KEYS.get("Escape"));
  on("back", "click", KEYS.get("ArrowLeft"));
  on("forward", "click", KEYS.get("ArrowRight"));
  on("play", "click", KEYS.get("p"));
  on("one-warp", "change", KEYS.get("w"));
  on("slider", "input", ({target}) => showPosition(target.valueAsNumber));
  on("launches", "change", ({target}) => showLaunch(target.selectedIndex));
  on("tabs", "click", ({target}) => {
    view.tab = target.dataset.tab ?? view.tab;
    paint();
  });
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.type === "number" ||
                     (event.target.tagName === "SELECT" && /Up|Down/.test(event.key));
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !KEYS.has(event.key)) return;
    event.preventDefault();
    KEYS.get(event.key)();
  });
  addEventListener("hashchange", showAddress);
  let width = innerWidth; // a phone's keyboard changes only the height
  addEventListener("resize", () => {
    if (width === innerWidth) return;
    width = innerWidth;
    build();
    paint();
  });
}

// replay.html#launch=2&step=14 opens there. Otherwise the first launch with a problem opens.
function showAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const named = recording.launches.findIndex(({number}) => `${number}` === asked.get("launch"));
  showLaunch(named >= 0 ? named : recording.problems.find(({launch}) => launch >= 0)?.launch ?? 0);
  if (Number(asked.get("step")) > 0) showPosition(Math.floor(asked.get("step")));
}

function start() {
  document.title = `${recording.program} · cuemu replay`;
  byId("program").textContent = recording.program;
  setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
  byId("theme").addEventListener("click",
                                 () => setTheme(document.documentElement.dataset.theme !== "dark"));
  if (!recording.launches.length) {
    document.body.className = "empty";
    buildNotices(null);
    return;
  }
  buildLaunchList();
  connectControls();
  showAddress();
}

start();
