// Connects the controls to the reviews, the list and the reader.
const decisions = Array.from(document.querySelectorAll("script.decision"), (node) =>
  JSON.parse(node.textContent),
);
const reviews = new Reviews(decisions);
const reader = new Reader(nudge);
const list = new DecisionList(decisions, reviews, (decision) => {
  openDecision(decision);
  reader.focus();
});

const dotted = (...phrases) => phrases.filter(Boolean).join(" · ");
const currentBounds = () => reviews.bounds(reader.decision);
const editableBounds = () => currentBounds() ?? firstBounds(reader.decision);

let noticeTimer;

function notify(message) {
  byId("notice").textContent = message;
  clearTimeout(noticeTimer);
  if (message) noticeTimer = setTimeout(notify, 4000, "");
}

function openDecision(decision) {
  if (!decision) return;
  reader.open(decision, reviews.bounds(decision));
  list.highlight(decision);
  showState();
}

function showState() {
  const [done, pending] = [reviews.reviewed.length, reviews.pending.length];
  byId("progress").textContent = dotted(
    words.progress(done, decisions.length),
    pending && words.pending(pending),
  );
  byId("unkept").hidden = reviews.allKept;
  notify("");
  enable(byId("download"), done > 0);
  if (!reader.decision) return;
  const status = reviews.status(reader.decision);
  const withFacts = hasFacts(reader.decision, currentBounds());
  const { score, unsure, source, pages } = reader.decision;
  const mark = status ?? (unsure ? "unsure" : "");
  const estimate = withFacts ? !status && words.confidence(percent(score)) : words.noFacts;
  byId("verdict").textContent = dotted(words[mark], estimate);
  byId("verdict").className = mark;
  // The pages are those of the model's facts, so a correction hides them.
  const range = status === "corrected" ? "" : [...new Set([pages[0], pages.at(-1)])].join("–");
  byId("source").textContent = dotted(source, range && words.pages(range));
  enable(byId("confirm"), !status);
  enable(byId("reset"), status !== null);
  enable(byId("no-facts"), withFacts);
  enable(byId("copy"), withFacts);
  enable(byId("undo"), reviews.canUndo);
  enable(byId("previous"), Boolean(list.neighbour(-1)));
  enable(byId("next"), Boolean(list.neighbour(1)));
}

function showChange() {
  const bounds = currentBounds();
  reader.show(bounds);
  list.label(reader.decision.key);
  showState();
  const ranges = factRuns(reader.decision, bounds).map(([from, to]) => `${from + 1}–${to}`);
  notify(ranges.length ? words.factsRange(ranges.join(", ")) : words.noFacts);
}

function showAll() {
  list.label();
  if (reader.decision) reader.show(currentBounds());
  showState();
}

function review(bounds) {
  reviews.set(reader.decision, bounds);
  showChange();
}

function nudge(boundary, step) {
  const bounds = currentBounds();
  const to = bounds[boundary] + step;
  if (to >= 0) review(moved(bounds, boundary, to));
}

function download() {
  const lines = reviews.reviewed.map((decision) => correction(decision, reviews.bounds(decision)));
  const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  element("a", { href, download: "corrections.jsonl" }).click();
  reviews.markDownloaded();
  showState();
}

async function copyFacts() {
  try {
    await navigator.clipboard.writeText(factsText(reader.decision, currentBounds()));
    notify(words.copied);
  } catch {
    notify(words.notCopied);
  }
}

const ACTIONS = {
  confirm: () => review(currentBounds()),
  "no-facts": () => review(withoutFacts(editableBounds())),
  reset() {
    reviews.withdraw(reader.decision);
    showChange();
  },
  undo() {
    const decision = reviews.undo();
    if (decision !== reader.decision) openDecision(decision);
    showChange();
  },
  copy: copyFacts,
  previous: () => openDecision(list.neighbour(-1)),
  next: () => openDecision(list.neighbour(1)),
  download,
  language() {
    speak(language === "fr" ? "en" : "fr");
    remember("language", language);
    list.arrange();
    showAll();
  },
};
for (const [id, action] of Object.entries(ACTIONS)) onPress(byId(id), action);

for (const button of document.querySelectorAll("[data-boundary]")) {
  onPress(button, () => {
    const boundary = Number(button.dataset.boundary);
    review(placed(editableBounds(), boundary, reader.selected));
    reader.reveal(reader.selected, "nearest");
  });
}

byId("text").addEventListener("focusin", ({ target }) => {
  if (target.matches(".sentence")) reader.select(Number(target.dataset.number));
});

byId("strip").addEventListener("click", ({ clientX }) => {
  const { left, width } = byId("strip").getBoundingClientRect();
  reader.reveal(Math.floor(((clientX - left) / width) * reader.decision.starts.length), "center");
});

byId("filters").addEventListener("input", () => {
  list.arrange();
  showState();
});

// Shortcuts act only from the list or the decision, so that stray typing corrects nothing.
document.addEventListener("keydown", (event) => {
  if (event.altKey || !event.target.closest("#list, #reader")) return;
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  // The digit row of a French keyboard types other characters.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toUpperCase();
  const shortcut =
    event.ctrlKey || event.metaKey ? `Control+${event.shiftKey ? "Shift+" : ""}${key}` : key;
  const button = Array.from(document.querySelectorAll("[aria-keyshortcuts]")).find(
    (candidate) => candidate.getAttribute("aria-keyshortcuts") === shortcut,
  );
  if (step && event.target.closest("#list")) {
    openDecision(
      list.neighbour(step) ?? (list.shown.includes(reader.decision) ? null : list.shown[0]),
    );
    list.focus();
  } else if (step && !event.shiftKey) reader.step(step);
  else if (button) button.click();
  else return;
  event.preventDefault();
});

addEventListener("storage", ({ key }) => reviews.follow(key) && showAll());
addEventListener("beforeunload", (event) => {
  if (reviews.atRisk) event.preventDefault();
});

speak(recall("language") ?? (navigator.language.startsWith("fr") ? "fr" : "en"));
byId("loading").hidden = true;
byId("app").hidden = false;
byId("empty").hidden = decisions.length > 0;
byId("reader").hidden = decisions.length === 0;
list.label();
list.arrange();
openDecision(list.shown[0]);
showState();
reader.focus();
