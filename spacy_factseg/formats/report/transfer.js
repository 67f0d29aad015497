// What leaves the page and what comes back into it: downloads, imports and the clipboard.
const COPIES = {
  "copy-account": (decision, labels) => labels.facts,
  "copy-resumed": (decision, labels) =>
    resumedFacts(decision, labels).length ? allFacts(decision, labels) : [],
  "copy-events": (decision, labels) => withRole(labels, EVENT),
};

async function copy(id) {
  const { decision } = reader;
  const texts = COPIES[id](decision, currentLabels()).map((range) => decision.slice(...range));
  byId("copies").hidePopover();
  try {
    await navigator.clipboard.writeText(texts.join("\n\n"));
    notify(words.copied(byId(id).textContent));
  } catch {
    notify(words.notCopied);
  }
}

function download() {
  const lines = reviews.reviewed.map((decision) =>
    correctionLine(decision, reviews.of(decision).labels, reviews.outcome(decision)),
  );
  const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  element("a", { href, download: "corrections.jsonl" }).click();
  reviews.markDownloaded();
  showState();
  if (reviews.conflicts.length) announce(words.downloadedInConflict);
}

// Unlike a notice, this stays until it is closed.
function announce(message) {
  byId("announcement").hidden = !message;
  byId("announced").textContent = message;
}

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

async function importFiles(files) {
  // A file that cannot be read counts as one bad line.
  const texts = await Promise.all(files.map((file) => file.text().catch(() => "?")));
  const lines = texts.flatMap((text) => text.split("\n")).map((line) => line.trim());
  const byText = new Map(decisions.map((decision) => [decision.text, decision]));
  const [corrections, refusals] = [[], []];
  for (const row of lines.filter(Boolean).map(parsed)) {
    const decision = byText.get(row?.text);
    const labels = isCorrection(row) && decision && readCorrection(decision, row);
    if (labels) corrections.push([decision, labels]);
    else refusals.push(isCorrection(row) && !decision ? "absent" : "unreadable");
  }
  const results = [...reviews.import(corrections), ...refusals];
  const counts = Object.entries(words.imported).map(([result, say]) => {
    const count = results.filter((other) => other === result).length;
    return (count > 0 || result === "added") && say(count);
  });
  showAll();
  announce(dotted(...counts));
  await refilter();
}

// Corrections that the report was made from, and those that the page of version 0.2 stored.
function takeStandingCorrections() {
  let unreadable = 0;
  for (const decision of decisions) {
    const former = recall(decision.formerKey);
    if (former) reviews.offer(decision, readFormerReview(decision, former), former.downloaded);
    if (!isCorrection(decision.given)) continue;
    const labels = readCorrection(decision, decision.given);
    if (labels) reviews.offer(decision, labels, true);
    else unreadable++;
  }
  if (unreadable) announce(words.imported.unreadable(unreadable));
}
