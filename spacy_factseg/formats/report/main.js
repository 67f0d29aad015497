// Connects the controls to the reviews, the list and the reader.
const decisions = Array.from(
  document.querySelectorAll("script.decision"),
  (node) => new Decision(JSON.parse(node.textContent)),
);
const reviews = new Reviews(decisions);
const reader = new Reader(reviews, nudge);
const list = new DecisionList(decisions, reviews, (decision) => {
  showList(false);
  openDecision(decision);
  reader.focus();
});
const TYPING_PAUSE_MS = 150;
let arranging;

function openDecision(decision) {
  if (!decision) return;
  reader.open(decision);
  list.highlight(decision);
  showState();
}

async function refilter(delay = 0) {
  const query = new Query(byId("search").value, byId("facts-only").checked, byId("role").value);
  reader.query = query;
  await (arranging = list.arrange(query, delay));
  if (query !== reader.query || !reader.decision) return;
  reader.show();
  showState();
  reader.matches.go(0);
}

// From match to match, then on to the next decision of the list.
async function stepMatch(by) {
  const isFirstUnseen = byId("list").ariaBusy === "true";
  await arranging;
  if (reader.query.isEmpty || !list.shown.length) return;
  showList(false);
  if (list.shown.includes(reader.decision) && (isFirstUnseen || reader.matches.step(by))) return;
  openDecision(list.neighbour(by) ?? list.shown.at(by > 0 ? 0 : -1));
  if (by < 0) reader.matches.go(-1);
}

function describeFacts() {
  const runs = currentLabels().facts.map((run) => reader.decision.sentencesIn(run));
  const numbers = runs.map(({ from, to }) => `${from + 1}–${to}`);
  return runs.length ? words.factsRange(numbers.join(", ")) : words.noFacts;
}

function editBounds(edit) {
  const { decision } = reader;
  const bounds = edit(boundsOf(decision, currentLabels()));
  reviews.set(decision, sectionLabels(decision, partsOf(bounds)));
  showChange(dotted(words[reviews.outcome(decision)], describeFacts()));
}

function nudge(boundary, step) {
  editBounds((bounds) => {
    const to = Math.min(Math.max(bounds[boundary] + step, 0), bounds[boundary + 1]);
    return moved(bounds, boundary, to);
  });
}

function assignRole(role) {
  const { decision, selected } = reader;
  reviews.set(decision, roleLabels(currentLabels(), decision.sentences[selected], role));
  showChange(words.roleGiven(selected + 1, roleName(role)));
  reader.reveal(selected, "nearest");
}

function settle(takeRival) {
  reviews.settle(reader.decision, takeRival);
  showChange(describeFacts());
  reader.focus();
}

const ACTIONS = {
  confirm() {
    reviews.set(reader.decision);
    showChange(words.justConfirmed);
  },
  "no-facts": () => editBounds(withoutFacts),
  reset() {
    reviews.withdraw(reader.decision);
    showChange(words.justReset);
  },
  undo() {
    const undone = reviews.undo();
    if (!undone.includes(reader.decision)) openDecision(undone[0]);
    announce("");
    showAll();
    notify(dotted(words.undone, describeFacts()));
  },
  previous: () => openDecision(list.neighbour(-1)),
  next: () => openDecision(list.neighbour(1)),
  "previous-match": () => stepMatch(-1),
  "next-match": () => stepMatch(1),
  "see-conflict": () => reader.nextDispute(),
  "keep-mine": () => settle(false),
  "take-rival": () => settle(true),
  download,
  import: () => byId("files").click(),
  dismiss: () => announce(""),
  browse: () => showList(byId("browse").ariaExpanded !== "true"),
  language() {
    speak(language === "fr" ? "en" : "fr");
    remember("language", language);
    showAll();
    refilter();
  },
};
for (const [id, action] of Object.entries(ACTIONS)) onPress(byId(id), action);
for (const id of Object.keys(COPIES)) onPress(byId(id), () => copy(id));
for (const button of byId("modes").children) onPress(button, () => showPalette(button.value));

for (const button of byId("boundaries").children) {
  onPress(button, () => {
    editBounds((bounds) => placed(bounds, SECTIONS.indexOf(button.value), reader.selected));
    reader.reveal(reader.selected, "nearest");
  });
}

byId("text").addEventListener("focusin", ({ target }) => {
  if (target.matches(".sentence")) reader.select(Number(target.dataset.number));
});
byId("strip").addEventListener("click", ({ clientX }) => {
  reader.reveal(strip.sentenceAt(clientX, reader.decision), "center");
});
byId("filters").addEventListener("input", ({ target }) => {
  refilter(target.id === "search" ? TYPING_PAUSE_MS : 0);
});
byId("files").addEventListener("change", async ({ target }) => {
  await importFiles([...target.files]);
  target.value = ""; // so that the same file can be chosen again
});

addEventListener("storage", ({ key }) => reviews.follow(key) && showAll());
addEventListener("beforeunload", (event) => {
  if (reviews.atRisk) event.preventDefault();
});

speak(recall("language") ?? (navigator.language.startsWith("fr") ? "fr" : "en"));
takeStandingCorrections();
byId("empty").hidden = decisions.length > 0;
byId("reader").hidden = decisions.length === 0;
showPalette("boundaries");
showAll();
refilter().then(() => {
  byId("loading").hidden = true;
  byId("app").hidden = false;
  openDecision(list.shown[0]);
  reader.focus();
});
