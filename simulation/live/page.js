// The controls only say what is wanted. One loop, `work`, asks the server for one thing at a time
// until the page shows that, so no click can leave it half done.

const element = id => document.getElementById(id);
const menus = [...document.querySelectorAll("select")];
const tab = crypto.randomUUID();
// The milliseconds between two views, and the steps from one to the next.
const SPEEDS = [[1000, 1], [300, 1], [100, 1], [0, 1], [0, 5], [0, 25]];
const SLOW = 500;  // milliseconds, after which the page says what it is waiting for
const REST = 3;  // in play, drawing waits so many times as long as it last took
const NEAR = 100;  // pixels from the window, within which a figure is drawn
const LOST = "The connection to firstwords is lost. If the command is still running, this page " +
  "goes on once it can. If not, start it again and open the new address.";
const REPLACED = "The command that served this page has stopped, and another has its port. " +
  "Open the address that the new one printed.";

// A menu keeps its choice here while it does not apply.
const chosen = Object.fromEntries(menus.map(menu => [menu.name, menu.value]));
let run;
let waitingFor = "";
let lost = false;  // whether the last request got no answer
let replaced = false;  // whether another command now has the port

function restart() {
  run = {
    shown: -1,  // the step that the page shows
    wanted: 0,
    playing: false,
    ending: "",  // what to say once it cannot go on
    panels: new Map(),  // by the names of their probes
    stepDue: 0,
    drawingDue: 0,
  };
  // The run before must not stand under menus that name another.
  element("run").replaceChildren();
  element("probes").replaceChildren();
  showControls();
}

function showControls() {
  const stopped = replaced || Boolean(run.ending);
  element("play").textContent = run.playing ? "❚❚" : "▶";
  element("play").disabled = stopped;
  element("step").disabled = stopped || run.playing;
  element("status").textContent = statusText();
  element("trouble").textContent = troubleText();
}

function troubleText() {
  if (replaced) return REPLACED;
  return lost ? LOST : "";
}

function statusText() {
  if (replaced || lost) return "Disconnected";
  if (run.shown < 0) return "Starting…";
  return run.ending || waitingFor || (run.playing ? "Playing" : "Paused");
}

function showLevels(levels) {
  for (const menu of menus) {
    menu.value = levels[menu.name];
    menu.disabled = !menu.value;
  }
}

async function ask(request, doing) {
  const timer = setTimeout(() => {
    waitingFor = doing;
    showControls();
  }, SLOW);
  try {
    const body = JSON.stringify({ tab, ...request });
    const response = await fetch(location.href, { method: "POST", body });
    replaced = response.status === 403;  // each start of the command has its own token
    const answer = await response.json();
    lost = false;
    return answer;
  } finally {
    clearTimeout(timer);
    waitingFor = "";
  }
}

async function advance() {
  const asking = run;
  const answer = await ask({ wants: "step", chosen, step: run.wanted }, "Working…");
  if (run !== asking) return;
  element("run").innerHTML = answer.html;
  showLevels(answer.levels);
  for (const [probe, looks] of answer.looks) panelOf(probe).looks = looks;
  run.shown = answer.step;
  run.wanted = answer.running ? Math.max(run.wanted, run.shown) : run.shown;
  run.stepDue = performance.now() + SPEEDS[element("speed").value][0];
  if (!answer.running) {
    run.playing = false;
    run.ending = answer.failed ? "The run has failed." : "The run has ended.";
  }
}

function panelOf(probe) {
  if (!run.panels.has(probe)) {
    const section = element("probes").appendChild(document.createElement("section"));
    run.panels.set(probe, { probe, section, looks: 0, looksShown: -1, drawnAt: 0 });
  }
  return run.panels.get(probe);
}

function isInSight(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > -NEAR && top < innerHeight + NEAR;
}

const figuresIn = node => [...node.querySelectorAll("figure[data-name]")];

// Of the panels that lack something that can be seen, the one that has waited longest.
function outdatedPanel() {
  const outdated = [...run.panels.values()].filter(panel => {
    if (panel.looksShown < 0) return true;
    if (panel.looksShown < panel.looks) return isInSight(panel.section);
    return [...panel.section.querySelectorAll(".undrawn")].some(isInSight);
  });
  return outdated.sort((one, other) => one.drawnAt - other.drawnAt)[0];
}

async function redraw(panel) {
  const asking = run;
  const began = performance.now();
  const figures = figuresIn(panel.section).filter(isInSight).map(figure => figure.dataset.name);
  const answer = await ask({ wants: "probe", probe: panel.probe, figures }, "Drawing…");
  if (!answer.html) {
    asking.shown = -1;  // the server has let go of this run, and must play it again
    return;
  }
  await fill(panel.section, answer.html);
  panel.looksShown = answer.looks;
  panel.drawnAt = performance.now();
  asking.drawingDue = panel.drawnAt + REST * (panel.drawnAt - began);
}

// All at once, and with each figure as high as it was, so that the page does not jump.
async function fill(section, html) {
  const fresh = document.createElement("div");
  fresh.innerHTML = html;
  await Promise.allSettled([...fresh.querySelectorAll("img")].map(image => image.decode()));
  const heights = new Map();
  for (const figure of figuresIn(section)) {
    heights.set(figure.dataset.name, figure.firstElementChild.getBoundingClientRect().height);
  }
  for (const blank of fresh.querySelectorAll(".undrawn")) {
    const height = heights.get(blank.parentNode.dataset.name);
    if (height) blank.style.height = `${height}px`;
  }
  section.replaceChildren(...fresh.childNodes);
}

const sleep = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

// It says whether there was anything to do.
async function doNextThing() {
  const now = performance.now();
  if (run.playing && run.shown >= run.wanted && now >= run.stepDue) {
    run.wanted = run.shown + SPEEDS[element("speed").value][1];
  }
  const isBehind = run.shown < run.wanted;
  const mayDraw = run.playing ? run.shown >= 0 && now >= run.drawingDue : !isBehind;
  const panel = mayDraw && outdatedPanel();
  document.body.ariaBusy = isBehind || Boolean(panel);
  if (panel) await redraw(panel);
  else if (isBehind) await advance();
  return isBehind || Boolean(panel);
}

async function work() {
  while (!replaced) {
    try {
      if (!await doNextThing()) await sleep(25);
    } catch {
      lost = true;
    }
    showControls();
    if (lost && !replaced) await sleep(1000);
  }
  for (const control of document.querySelectorAll("button, select, input")) control.disabled = true;
  document.title = "firstwords: disconnected";
}

element("reset").onclick = restart;
element("step").onclick = () => run.wanted++;
element("play").onclick = () => {
  run.playing = !run.playing;
  run.wanted = Math.max(run.shown, 0);
  showControls();
};
for (const menu of menus) {
  menu.onchange = () => {
    chosen[menu.name] = menu.value;
    restart();
  };
}
addEventListener("pagehide", () => {
  navigator.sendBeacon(location.href, JSON.stringify({ wants: "close", tab }));
});
restart();
work();
