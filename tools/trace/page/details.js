// The pane that tells the story of a thread, a block or an element; step.js tells that of a step.
"use strict";

const MOST_STEPS_TOLD = 60, MOST_VISITS_TOLD = 40;

function indicesNode(launch, vectors) {
  const rank = Math.max(rankOf(launch.grid), rankOf(launch.block));
  return make("p.indices", vectors.map(([name, values]) => make("code",
    rank === 1 ? `${name}.x = ` : `${name} = `,
    make("b", rank === 1 ? `${values[0]}` : `(${values.slice(0, rank).join(", ")})`))));
}

// For a kernel that does not spell this out itself.
function usualArithmetic({launch, blockIndex, index}) {
  return AXES.slice(0, Math.max(rankOf(launch.grid), rankOf(launch.block))).map((axis, i) => factNode({
    chain: [`blockIdx.${axis} * blockDim.${axis} + threadIdx.${axis}`,
            `${blockIndex[i]} * ${launch.block[i]} + ${index[i]}`,
            `${blockIndex[i] * launch.block[i] + index[i]}`]}));
}

function unrecordedNote(launch, blockIndex) {
  return make("p.quiet", "This block's steps were not recorded. ", launch.outcome === "finished" &&
    ["To see them, trace again with ", make("code", blocksOption(blockIndex, launch.grid)), "."]);
}

function storyRow(step, thread, ...content) {
  return [link(lineText(step), () => showStep(step, thread)), make("div", content)];
}

function threadDetails(thread) {
  const {launch, steps, warp} = thread;
  const told = steps.length <= MOST_STEPS_TOLD ? steps
    : [...steps.slice(0, MOST_STEPS_TOLD - 10), null, ...steps.slice(-10)];
  let spellsItOut = false;
  const rows = told.map((step) => {
    if (!step) return [make("span"), make("p.quiet", `… ${counted(steps.length - MOST_STEPS_TOLD, "more step")} …`)];
    const facts = explainStep(thread, step);
    spellsItOut ||= facts.some(({chain}) => chain.length > 2 && /threadIdx/.test(chain.join()));
    const problems = facts.some(({isStray}) => isStray) ? []
      : launch.problems.filter(({at, culprit}) => at === step && culprit.key === thread.key);
    return (facts.length + problems.length > 0 || step.atBarrier) && storyRow(step, thread,
      facts.map(factNode), problems.map(problemNode),
      step.atBarrier && make("div.fact.verb", "waits at the barrier"));
  });
  return [
    make("h3", sentence(thread.name).slice(0, -1), make("small", ` lane ${thread.lane} of warp ${thread.warpNumber}`)),
    indicesNode(launch, [["threadIdx", thread.index], ["blockIdx", thread.blockIndex],
                         ["blockDim", launch.block], ["gridDim", launch.grid]]),
    !spellsItOut && make("div.story", make("span.quiet", "in the grid"), make("div", usualArithmetic(thread))),
    make("div.story", rows),
    !warp && unrecordedNote(launch, thread.blockIndex),
    warp?.isCut && make("p.quiet", "The recording stops here, though the thread may have gone on."),
    stateInOverview(thread) === "idle" && make("p", "It reads and writes no element."),
  ];
}

function blockDetails(blockIndex) {
  const {launch} = view;
  return [
    make("h3", `Block ${indexText(blockIndex, launch.grid)}`, make("small",
      ` ${counted(launch.threadCount, "thread")} in ${counted(Math.ceil(launch.threadCount / WARP_SIZE), "warp")}`)),
    indicesNode(launch, [["blockIdx", blockIndex], ["blockDim", launch.block], ["gridDim", launch.grid]]),
    launch.blockAt.has(blockIndex.join()) ? make("p", "What its threads read and wrote is marked in memory.")
                                          : unrecordedNote(launch, blockIndex),
  ];
}

function elementVerdict(buffer, element, visits) {
  const {launch} = view, {spans, sureBelow} = writesTo(launch, buffer, view.thread.block);
  const recorded = (touch) => visits.some(({access}) => access.kind.touch & touch);
  if (!isInside(buffer, element))
    return make("p.alarm", `✕ Out of bounds: ${buffer.name} runs from ${elementName(buffer, 0)} to ` +
                           `${elementName(buffer, buffer.count - 1)}.`);
  const unseen = (what) => `It was ${what} in a part of the launch whose steps were not recorded. `;
  if (spanHolding(spans, element)) return !recorded(WRITE) && make("p", unseen("written"));
  if (recorded(WRITE)) return null;
  return make("p", !recorded(READ) && spanHolding(buffer.read, element) && unseen("read"),
    element < sureBelow ? make(spans.length ? "strong" : "span",
                               `No thread of this ${buffer.isShared ? "block" : "launch"} wrote it.`)
                        : "No recorded thread wrote it, but not all were recorded.");
}

function elementDetails({buffer, element}) {
  const visits = visitsTo(buffer, element, view.thread.block), {rowLength} = buffer;
  const more = visits.length - MOST_VISITS_TOLD;
  const what = (thread, kind, value) => make("div.fact", make(`i.cell.${TOUCH_MARKS[kind.touch]}`),
    `${thread.name} ${kind.did} `, value === null ? "it" : [kind.touch === (READ | WRITE) && "it; the warp left ", make("code", make("b", `${value}`))]);
  return [
    make("h3", make("code", elementName(buffer, element)),
         rowLength > 0 && buffer.lengths.length < 2 && isInside(buffer, element) &&
           make("small", ` row ${Math.floor(element / rowLength)}, column ${element % rowLength}`)),
    make("p", [["Before the launch it held ", buffer.initial], ["Afterwards it holds ", buffer.final]]
      .map(([when, values]) => (values[element] ?? null) !== null && [when, make("code", `${values[element]}`), ". "])),
    elementVerdict(buffer, element, visits),
    make("div.story",
      visits.slice(0, MOST_VISITS_TOLD).map(({access, lane, part}) => {
        const thread = threadOf(access.step, lane);
        return storyRow(access.step, thread, what(thread, access.kind, access.valueOf(lane, part)));
      }),
      buffer.strays.filter((stray) => stray.element === element && !stray.thread.block)
        .map(({thread, kind}) => [make("span"), what(thread, kind, null)])),
    more > 0 && make("p.quiet", `And ${counted(more, "more access", "more accesses")}.`),
  ];
}

function paintDetails() {
  const about = subject(), pane = byId("details");
  const tab = about.buffer ? "element" : view.pointed ? "thread" : view.tab;
  for (const button of byId("tabs").children) button.setAttribute("aria-selected", button.dataset.tab === tab);
  if (about.buffer) fill(pane, elementDetails(about));
  else if (about.blockIndex) fill(pane, blockDetails(about.blockIndex));
  else if (about.step) fill(pane, stepDetails(about.step));
  else if (tab === "thread") fill(pane, threadDetails(about.thread));
  else if (tab === "step") fill(pane, make("p.quiet", "Press Step or the → key to run the kernel a line at a time."));
  else fill(pane, make("p.quiet", "Point at an element in memory, or click one to keep it here."));
  const lanes = pane.querySelector(".lanes");
  if (lanes) reveal(lanes, lanes.querySelector(".own"), 0);
}
